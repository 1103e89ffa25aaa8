package org.countersign.cli.team;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.core.Refusal;
import org.countersign.core.budget.Account;
import org.countersign.core.team.Budget;
import org.countersign.core.team.Cap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code budget}. */
@Command(
    name = "budget",
    description = "Cap what all teams together may spend.",
    subcommands = {BudgetCommand.Show.class, BudgetCommand.SetCap.class})
public final class BudgetCommand {
  @Command(
      name = "show",
      description = "Print the organisation's caps. `spend` shows how they stand.")
  static final class Show implements Callable<Integer> {
    private final Invocation invocation;

    Show(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      return print(invocation.output(), ApiClient.of(invocation).get("/budget", Budget.class));
    }
  }

  @Command(name = "set", description = "Set or remove one cap.")
  static final class SetCap implements Callable<Integer> {
    private final Invocation invocation;

    @Parameters(paramLabel = "PERIOD", description = "per_run, per_task, per_day or per_month.")
    private String period = "";

    @Option(names = "--tokens", paramLabel = "N", description = "The most tokens.")
    private @Nullable Long tokens;

    @Option(names = "--cost", paramLabel = "AMOUNT", description = "The most money, such as 2.50.")
    private @Nullable BigDecimal cost;

    @Option(names = "--none", description = "Remove the cap.")
    private boolean none;

    SetCap(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      if (none != (tokens == null && cost == null)) {
        throw Refusal.badInput(
            "usage",
            "A cap has --tokens, --cost or both.",
            "Give them, or --none alone to remove it.");
      }
      String path = ApiClient.path("/budget/%s", Account.Period.ofKey(period).key());
      return print(
          invocation.output(),
          ApiClient.of(invocation).put(path, new Cap(tokens, cost), Budget.class));
    }
  }

  private static int print(Output output, Budget budget) {
    List<List<String>> rows = new ArrayList<>();
    for (Account.Period period : Account.Period.values()) {
      Cap cap = period.in(budget);
      if (cap != null) {
        rows.add(
            List.of(
                period.key(),
                Objects.toString(cap.tokens(), "-"),
                cap.cost() == null ? "-" : cap.cost().toPlainString()));
      }
    }
    output.result(
        budget,
        () ->
            output.table(
                List.of("PERIOD", "TOKENS", "COST"), rows, "The organisation has no cap."));
    return 0;
  }
}
