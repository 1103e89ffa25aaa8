package org.countersign.cli.team;

import java.util.List;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.core.budget.SpendReport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code spend}. */
@Command(name = "spend", description = "Show what model calls have used, by day, bot and task.")
public final class SpendCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Option(
      names = "--days",
      paramLabel = "N",
      description = "How far back, today included. Default: 30.")
  private int days = 30;

  @Mixin private final TeamOption team = new TeamOption();

  SpendCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    ApiClient api = ApiClient.of(invocation);
    SpendReport report =
        api.get(
            ApiClient.path("/teams/%s/spend?days=%s", team.resolve(api), days), SpendReport.class);
    Output output = invocation.output();
    output.result(
        report,
        () -> {
          output.line(
              "Since %s: %d tokens, at a cost of %s."
                  .formatted(
                      report.byDay().getFirst().name(),
                      report.total().tokens(),
                      report.total().cost().toPlainString()));
          output.section(
              "Budgets",
              report.caps().stream()
                  .map(cap ->
                      "%s: %s (%d%%)%s"
                          .formatted(
                              cap.name(),
                              cap.standing(),
                              cap.percent(),
                              cap.warning() ? "  WARNING" : ""))
                  .toList());
          shares("DAY", report.byDay());
          shares("BOT", report.byBot());
          shares("TASK", report.byTask());
        });
    return 0;
  }

  private void shares(String heading, List<SpendReport.Share> shares) {
    List<List<String>> rows =
        shares.stream()
            .filter(share -> share.tokens() > 0)
            .map(share ->
                List.of(share.name(), Long.toString(share.tokens()), share.cost().toPlainString()))
            .toList();
    if (!rows.isEmpty()) {
      invocation.output().line("");
      invocation.output().table(List.of(heading, "TOKENS", "COST"), rows, "");
    }
  }
}
