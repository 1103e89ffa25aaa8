package org.countersign.cli.records;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.core.Named;
import org.countersign.core.Refusal;
import org.countersign.core.records.Retention;
import org.countersign.core.records.Retention.Kind;
import org.countersign.core.records.Retention.RetentionChange;
import org.countersign.core.records.Retention.Wish;
import org.countersign.core.text.Printable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code retention}. */
@Command(
    name = "retention",
    description = "Say for how long logs, transcripts and the read record are kept.",
    subcommands = {
      RetentionCommand.Show.class,
      RetentionCommand.Change.class,
      RetentionCommand.Sweep.class
    })
public final class RetentionCommand {
  private static final String PATH = "/records/retention";

  private static int print(Output output, Retention retention) {
    output.result(
        retention,
        () -> {
          output.table(
              List.of("KIND", "DAYS", "DUE TO GO"),
              retention.periods().stream()
                  .map(period ->
                      List.of(
                          period.kind().word(),
                          Objects.toString(period.days(), Wish.FOREVER),
                          Long.toString(period.due())))
                  .toList(),
              "");
          output.section("Held by an open halt", retention.held());
        });
    return 0;
  }

  @Command(name = "show", description = "Print the periods, and how much is due to go.")
  record Show(Invocation invocation) implements Callable<Integer> {
    @Override
    public Integer call() {
      return print(invocation.output(), ApiClient.of(invocation).get(PATH, Retention.class));
    }
  }

  @Command(name = "set", description = "Set periods. The others stay as they are.")
  static final class Change implements Callable<Integer> {
    private final Invocation invocation;

    @Parameters(
        arity = "1..*",
        paramLabel = "KIND=DAYS",
        description = "logs, prompts, conversations, gateway or reads; days or forever.")
    private List<String> periods = new ArrayList<>();

    @Option(names = "--dry-run", description = "Only show how much would go.")
    private boolean dryRun;

    @Option(names = "--yes", description = "Confirm that what is older goes for good.")
    private boolean yes;

    Change(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      RetentionChange change =
          new RetentionChange(periods.stream().map(Change::wish).toList(), yes);
      ApiClient api = ApiClient.of(invocation);
      return print(
          invocation.output(),
          dryRun
              ? api.post(PATH + "/preview", change, Retention.class)
              : api.put(PATH, change, Retention.class));
    }

    private static Wish wish(String typed) {
      String[] parts = typed.split("=", 2);
      return Named.parse(Kind.class, parts[0])
          .filter(_ -> parts.length == 2)
          .map(kind -> Wish.parse(kind, parts[1]))
          .orElseThrow(() ->
              Refusal.badInput(
                  "usage",
                  "%s is not a kind with its period.".formatted(Printable.quoted(typed)),
                  "Write it as in logs=90. The kinds are logs, prompts, conversations, gateway and reads."));
    }
  }

  @Command(
      name = "sweep",
      description = "Start to remove what is due now, instead of within the hour.")
  record Sweep(Invocation invocation) implements Callable<Integer> {
    @Override
    public Integer call() {
      return print(
          invocation.output(),
          ApiClient.of(invocation).post(PATH + "/sweep", Map.of(), Retention.class));
    }
  }
}
