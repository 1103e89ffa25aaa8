package org.countersign.cli.goal;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.countersign.cli.authority.OfTeam;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.cli.task.FalseAlarmOption;
import org.countersign.core.brief.Briefs;
import org.countersign.core.goal.GoalView;
import org.countersign.core.goal.Plan;
import org.countersign.core.goal.Sizing;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code goal}. */
@Command(
    name = "goal",
    description = "Plan and follow work that is too big for one brief.",
    subcommands = {
      GoalCommand.Classify.class,
      GoalCommand.Propose.class,
      GoalCommand.ListGoals.class,
      GoalCommand.Show.class,
      GoalCommand.Yes.class,
      GoalCommand.EditPlan.class,
      GoalCommand.Replan.class,
      GoalCommand.Cancel.class
    })
public final class GoalCommand {
  abstract static class OfGoal extends OfTeam {
    @Parameters(index = "0", paramLabel = "ID", description = "The goal, such as G-2.")
    String id = "";

    OfGoal(Invocation invocation) {
      super(invocation);
    }

    String goal(String rest) {
      return path("/goals/%s", id.strip()) + rest;
    }

    int print(GoalView goal) {
      output.result(goal, () -> GoalReport.print(output, goal, this::command));
      return 0;
    }
  }

  @Command(name = "classify", description = "Propose one brief or a goal for a text, with reasons.")
  static final class Classify extends OfTeam {
    @Parameters(paramLabel = "FILE", description = "The text, or - for standard input.")
    private String file = "";

    Classify(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      Sizing sizing =
          api.post(
              path("/goals/classify"),
              Map.of("text", new UserFiles(invocation).text(file, Briefs.MAX_BYTES)),
              Sizing.class);
      output.result(sizing, () -> GoalReport.print(output, sizing));
      return 0;
    }
  }

  @Command(name = "propose", description = "Propose a goal. Nothing runs before a yes.")
  static final class Propose extends OfTeam {
    @Parameters(
        paramLabel = "FILE",
        description = "What is to be achieved, or - for standard input.")
    private String file = "";

    @Option(names = "--repository", paramLabel = "NAME", description = "If the team has several.")
    private String repository = "";

    @Option(
        names = "--split",
        description = "The file is one brief, to be done in at most 8 sequential parts.")
    private boolean split;

    @Mixin private final FalseAlarmOption falseAlarm = new FalseAlarmOption();

    Propose(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      Map<String, Object> body =
          new HashMap<>(
              falseAlarm.with(
                  Map.of(
                      "text",
                      new UserFiles(invocation).text(file, Briefs.MAX_BYTES),
                      "repository",
                      repository)));
      body.put("split", split);
      GoalView goal = api.post(path("/goals"), body, GoalView.class);
      output.result(goal, () -> GoalReport.print(output, goal, this::command));
      return 0;
    }
  }

  @Command(name = "list", description = "List the open goals.")
  static final class ListGoals extends OfTeam {
    @Option(names = "--all", description = "Those that have ended too.")
    private boolean all;

    ListGoals(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      String first = path("/goals?open=%s", !all);
      GoalView.Page page = api.get(first, GoalView.Page.class);
      List<GoalView> goals = new ArrayList<>(page.goals());
      while (page.next() != null) {
        page = api.get(first + ApiClient.path("&after=%s", page.next()), GoalView.Page.class);
        goals.addAll(page.goals());
      }
      output.result(
          Map.of("goals", goals),
          () ->
              output.table(
                  List.of("ID", "PHASE", "STATE", "GOAL"),
                  goals.stream()
                      .map(goal ->
                          List.of(
                              goal.id(),
                              goal.phase().name(),
                              goal.state().word(),
                              Printable.clip(goal.title(), 80)))
                      .toList(),
                  all ? "The team has no goal." : "No goal is open."));
      return 0;
    }
  }

  @Command(name = "show", description = "Show a goal, and all that its next yes is about.")
  static final class Show extends OfGoal {
    Show(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      return print(api.get(goal(""), GoalView.class));
    }
  }

  @Command(name = "yes", description = "Say yes to what `goal show` showed, and leave the phase.")
  static final class Yes extends OfGoal {
    @Option(
        names = "--seen",
        paramLabel = "DIGEST",
        required = true,
        description = "As `goal show` printed it.")
    private String seen = "";

    @Mixin private final FalseAlarmOption falseAlarm = new FalseAlarmOption();

    Yes(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      return print(
          api.post(goal("/yes"), falseAlarm.with(Map.of("seen", seen.strip())), GoalView.class));
    }
  }

  @Command(
      name = "plan",
      description = "Print the plan, or replace it. Exits 1 if the new one has problems.")
  static final class EditPlan extends OfGoal {
    @Parameters(
        index = "1",
        arity = "0..1",
        paramLabel = "FILE",
        description = "The new plan, or - for standard input.")
    private @Nullable String file;

    @Mixin private final FalseAlarmOption falseAlarm = new FalseAlarmOption();

    EditPlan(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      if (file == null) {
        GoalView goal = api.get(goal(""), GoalView.class);
        String plan = Objects.requireNonNullElse(goal.plan(), Plan.SKELETON).stripTrailing() + "\n";
        output.result(goal, () -> output.exactUnlessTerminal(plan, invocation.terminals()));
        return 0;
      }
      String text = new UserFiles(invocation).text(file, Briefs.MAX_BYTES);
      GoalView goal = api.put(goal("/plan"), falseAlarm.with(Map.of("plan", text)), GoalView.class);
      print(goal);
      return goal.problems().isEmpty() ? 0 : 1;
    }
  }

  @Command(
      name = "replan",
      description = "Have the planner draft another plan. Unfinished tasks are cancelled.")
  static final class Replan extends OfGoal {
    @Option(names = "--message", paramLabel = "TEXT", description = "What should change.")
    private String message = "";

    @Mixin private final FalseAlarmOption falseAlarm = new FalseAlarmOption();

    Replan(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      return print(
          api.post(goal("/replan"), falseAlarm.with(Map.of("message", message)), GoalView.class));
    }
  }

  @Command(name = "cancel", description = "Give a goal up, with its unfinished tasks.")
  static final class Cancel extends OfGoal {
    Cancel(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      return print(api.post(goal("/cancel"), Map.of(), GoalView.class));
    }
  }
}
