package org.countersign.cli.imports;

import java.io.IOException;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.ledger.Downloaded;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code export}. */
@Command(name = "export", description = "Write a team to a file that another installation imports.")
public final class ExportTeamCommand implements Callable<Integer> {
  private final Invocation invocation;
  @Mixin private final TeamOption team = new TeamOption();

  @Option(
      names = "--out",
      required = true,
      paramLabel = "FILE",
      description = "The JSON file to write.")
  private String out = "";

  @Option(
      names = "--with-data",
      description =
          "Add its roster, peers, goals, pages, drafts, schedule, halts, files, history and ledger.")
  private boolean withData;

  ExportTeamCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    ApiClient api = ApiClient.of(invocation);
    Downloaded.save(
        invocation,
        api,
        ApiClient.path("/teams/%s/export?with_data=%s", team.resolve(api), withData),
        out);
    return 0;
  }
}
