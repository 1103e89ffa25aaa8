package org.countersign.cli.task;

import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.core.budget.Spend;
import org.countersign.core.task.Overview;
import org.countersign.core.text.Printable;
import picocli.CommandLine.Command;

/** {@code overview}. */
@Command(
    name = "overview",
    description = "Show what waits for you, runs, costs and was refused, in all your teams.")
public final class OverviewCommand implements Callable<Integer> {
  private static final int WIDEST = 100;

  private final Invocation invocation;

  OverviewCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    Overview overview = ApiClient.of(invocation).get("/overview", Overview.class);
    invocation.output().result(overview, () -> print(overview, invocation.output()));
    return 0;
  }

  private static void print(Overview overview, Output output) {
    output.table(
        List.of("TEAM", "RUNNING", "TODAY", "THIS MONTH"),
        overview.teams().stream()
            .map(team ->
                List.of(
                    team.name(),
                    Integer.toString(team.running()),
                    amount(team.today()),
                    amount(team.month())))
            .toList(),
        "You are in no team.");
    output.section(
        "Waits for you",
        overview.waiting().stream()
            .map(item -> line(item.team(), item.id(), item.need().word(), item.title()))
            .toList());
    output.section(
        "Running",
        overview.running().stream()
            .map(task -> line(task.team(), task.id(), task.state().word(), task.objective()))
            .toList());
    output.section(
        "Budgets",
        overview.teams().stream()
            .flatMap(team ->
                team.warnings().stream()
                    .map(cap -> team.name() + " " + cap.name() + ": " + cap.standing()))
            .toList());
    output.section(
        "Refused in the last seven days",
        overview.refused().stream()
            .map(refused ->
                line(refused.team(), refused.task(), refused.kind().word(), refused.reason()))
            .toList());
    output.section("Could not be read", overview.problems());
  }

  private static String amount(Spend spend) {
    return String.format(Locale.ROOT, "%.2f (%,d tokens)", spend.cost(), spend.tokens());
  }

  private static String line(String team, String id, String kind, String text) {
    return "%s %s (%s): %s"
        .formatted(team, id, kind, Printable.clip(text.replaceAll("\\s+", " "), WIDEST));
  }
}
