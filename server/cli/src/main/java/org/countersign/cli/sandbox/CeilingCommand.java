package org.countersign.cli.sandbox;

import java.util.List;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.sandbox.Ceiling;
import org.countersign.core.team.CeilingFile;
import org.countersign.core.team.TeamFile;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code ceiling}. */
@Command(
    name = "ceiling",
    description = "Bound what the sandboxes of all teams may have.",
    subcommands = {
      CeilingCommand.Show.class,
      CeilingCommand.Replace.class,
      CeilingCommand.Remove.class
    })
public final class CeilingCommand {
  @Command(name = "show", description = "Print the organisation's ceiling, as `set` reads it.")
  static final class Show implements Callable<Integer> {
    private final Invocation invocation;

    Show(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      return print(invocation.output(), ApiClient.of(invocation).get("/ceiling", Ceiling.class));
    }
  }

  @Command(name = "set", description = "Replace it. It holds from each task's next step on.")
  static final class Replace implements Callable<Integer> {
    private final Invocation invocation;

    @Parameters(
        paramLabel = "FILE",
        description =
            "YAML with any of profile, network, services, web_search, read, write, deny_read and storage; or - for standard input.")
    private String file = "";

    Replace(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      return put(
          invocation,
          CeilingFile.parse(
              new UserFiles(invocation).text(file, TeamFile.MAX_BYTES), UserFiles.label(file)));
    }
  }

  @Command(name = "remove", description = "Remove it. The teams' own ceilings stay.")
  static final class Remove implements Callable<Integer> {
    private final Invocation invocation;

    Remove(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      return put(invocation, Ceiling.NONE);
    }
  }

  private static int put(Invocation invocation, Ceiling ceiling) {
    return print(
        invocation.output(), ApiClient.of(invocation).put("/ceiling", ceiling, Ceiling.class));
  }

  private static int print(Output output, Ceiling ceiling) {
    List<String> lines = CeilingFile.lines(ceiling);
    output.result(
        ceiling,
        () ->
            (lines.isEmpty() ? List.of("The organisation has no ceiling.") : lines)
                .forEach(output::line));
    return 0;
  }
}
