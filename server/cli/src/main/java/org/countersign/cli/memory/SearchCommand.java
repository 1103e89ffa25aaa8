package org.countersign.cli.memory;

import java.util.ArrayList;
import java.util.List;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.invocation.Invocation;
import org.countersign.core.memory.Hit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code search}. */
@Command(name = "search", description = "Search a team's pages, decisions, receipts and tasks.")
public final class SearchCommand extends OfMemory {
  @Parameters(
      paramLabel = "WORD",
      arity = "1..*",
      description = "A hit has them all. 'invoi*' matches a word's beginning.")
  private List<String> words = new ArrayList<>();

  @Option(
      names = "--kind",
      paramLabel = "KIND",
      description = "Only page, decision, receipt or task.")
  private String kind = "";

  @Option(names = "--limit", paramLabel = "N", description = "How many to list. Default: 20.")
  private int limit = 20;

  @Option(names = "--skip", paramLabel = "N", description = "Leave out the first N.")
  private int skip;

  SearchCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  public Integer call() {
    Hit.Found found =
        api.get(
            path("/memory/search?words=%s&skip=%s&limit=%s", String.join(" ", words), skip, limit)
                + (kind.isBlank() ? "" : ApiClient.path("&kind=%s", kind)),
            Hit.Found.class);
    output.result(
        found,
        () -> {
          for (Hit hit : found.hits()) {
            output.line(line(hit));
            output.line("    " + hit.passage());
          }
          output.line(
              found.total() == 0
                  ? "Nothing has all of these words."
                  : "%d of %d.".formatted(found.hits().size(), found.total()));
        });
    return 0;
  }
}
