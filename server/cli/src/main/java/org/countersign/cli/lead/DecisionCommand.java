package org.countersign.cli.lead;

import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.countersign.cli.authority.OfTeam;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.ShellWord;
import org.countersign.core.decision.DecisionView;
import org.countersign.core.task.StepView;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code decision}. */
@Command(
    name = "decision",
    description = "Read the team's decisions, and make those that wait.",
    subcommands = {
      DecisionCommand.ListDecisions.class,
      DecisionCommand.Show.class,
      DecisionCommand.Choose.class
    })
public final class DecisionCommand {
  record Decisions(List<DecisionView> decisions) {}

  record History(List<StepView> steps) {}

  @Command(name = "list", description = "List the 50 newest decisions.")
  static final class ListDecisions extends OfTeam {
    @Option(names = "--open", description = "Instead, all that wait for a person.")
    private boolean open;

    @Option(names = "--after", paramLabel = "ID", description = "Those older than this one.")
    private String after = "";

    ListDecisions(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      Decisions list =
          api.get(
              after.isBlank()
                  ? path("/decisions?open=%s", open)
                  : path("/decisions?open=%s&after=%s", open, after.strip()),
              Decisions.class);
      output.result(
          list,
          () ->
              output.table(
                  List.of("ID", "STATE", "TASK", "QUESTION", "ANSWER"),
                  list.decisions().stream()
                      .map(each ->
                          List.of(
                              each.id(),
                              state(each),
                              each.task(),
                              Printable.clip(each.question(), 60),
                              Printable.clip(each.answer(), 40)))
                      .toList(),
                  "There is no decision."));
      return 0;
    }
  }

  /** A command that answers with one decision. */
  abstract static class OfDecision extends OfTeam {
    @Parameters(paramLabel = "ID", description = "The decision, such as DEC-2.")
    private String id = "";

    OfDecision(Invocation invocation) {
      super(invocation);
    }

    final String route(String rest) {
      return path("/decisions/%s", id.strip()) + rest;
    }

    final int print(DecisionView decision) {
      output.result(
          decision,
          () -> {
            output.line(
                "%s of %s: %s. %s"
                    .formatted(decision.id(), decision.task(), state(decision), decision.note())
                    .strip());
            output.section("Question", List.of(decision.question()));
            output.section(
                "Options",
                IntStream.range(0, decision.options().size())
                    .mapToObj(i -> (i + 1) + ". " + decision.options().get(i))
                    .toList());
            DecisionView.Advice advice = decision.advice();
            if (advice != null) {
              output.section(
                  "Advice of " + advice.bot(),
                  List.of(
                      "Option %d: %s".formatted(advice.option(), advice.reason()),
                      "Risk: " + advice.risk(),
                      "Reversible: " + (advice.reversible() ? "yes" : "no")));
            }
            output.section(
                "Decided by " + decision.decidedBy(),
                decision.answer().isEmpty() ? List.of() : List.of(decision.answer()));
            output.section(
                "History",
                api.get(route("/history"), History.class).steps().stream()
                    .map(step ->
                        "%s  %s: %s"
                            .formatted(
                                step.time().truncatedTo(ChronoUnit.SECONDS),
                                step.actor(),
                                step.text()))
                    .toList());
            if (decision.state() == DecisionView.State.OPEN) {
              output.commands(
                  List.of(
                      command(
                          "decision choose %s --option N"
                              .formatted(ShellWord.quote(decision.id())))));
            }
          });
      return 0;
    }
  }

  @Command(name = "show", description = "Show a decision with its options, advice and history.")
  static final class Show extends OfDecision {
    Show(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      return print(api.get(route(""), DecisionView.class));
    }
  }

  @Command(name = "choose", description = "Decide. A worker that asked goes on.")
  static final class Choose extends OfDecision {
    @Option(names = "--option", paramLabel = "N", description = "The option's number.")
    private @Nullable Integer option;

    @Option(
        names = "--message",
        paramLabel = "TEXT",
        description = "Your own answer, or what you add to the option.")
    private String message = "";

    Choose(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      return print(
          api.post(
              route("/choose"),
              option == null ? Map.of("text", message) : Map.of("option", option, "text", message),
              DecisionView.class));
    }
  }

  private static String state(DecisionView decision) {
    return decision.state() == DecisionView.State.DECIDED && decision.automatic()
        ? "went ahead"
        : decision.state().word();
  }
}
