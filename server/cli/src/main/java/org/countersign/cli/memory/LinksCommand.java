package org.countersign.cli.memory;

import org.countersign.cli.invocation.Invocation;
import org.countersign.core.memory.Hit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code links}. */
@Command(name = "links", description = "Show what is linked to a task, a page or a decision.")
public final class LinksCommand extends OfMemory {
  @Parameters(paramLabel = "ID", description = "Such as T-3, K-2 or DEC-1.")
  private String id = "";

  LinksCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  public Integer call() {
    Hit.Links links = api.get(path("/memory/links/%s", id.strip()), Hit.Links.class);
    output.result(
        links,
        () -> {
          if (links.equals(Hit.Links.NONE)) {
            output.line("Nothing is linked to it.");
          }
          output.section("Paths", links.paths());
          output.section("Linked", links.linked().stream().map(OfMemory::line).toList());
          output.section(
              "About the same files", links.samePaths().stream().map(OfMemory::line).toList());
          output.section("Given to its bots", links.given().stream().map(OfMemory::line).toList());
        });
    return 0;
  }
}
