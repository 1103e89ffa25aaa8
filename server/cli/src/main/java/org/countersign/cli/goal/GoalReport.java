package org.countersign.cli.goal;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.countersign.cli.invocation.Output;
import org.countersign.core.goal.GoalAction;
import org.countersign.core.goal.GoalTask;
import org.countersign.core.goal.GoalView;
import org.countersign.core.goal.Phase;
import org.countersign.core.goal.PlannedTask;
import org.countersign.core.goal.Sizing;
import org.countersign.core.text.Printable;

/** Prints a goal for people. */
final class GoalReport {
  private GoalReport() {}

  static void print(Output output, Sizing sizing) {
    output.section(
        sizing.size() == Sizing.Size.GOAL ? "This reads like a goal" : "This reads like one brief",
        sizing.reasons());
  }

  /** {@code command} completes a command line for this team. */
  static void print(Output output, GoalView goal, UnaryOperator<String> command) {
    output.line("%s  %s".formatted(goal.id(), goal.title()));
    output.line("%s, %s. %s".formatted(goal.phase().name(), goal.state().word(), goal.reason()));
    if (goal.phase() == Phase.INIT) {
      output.section("The goal", List.of(goal.text()));
    }
    if (goal.sizing() != null && !goal.split()) {
      print(output, goal.sizing());
    }
    output.section("Plan", goal.planned().stream().map(GoalReport::planned).toList());
    output.section("Nothing of this plan can start", goal.problems());
    output.section(
        "Tasks",
        Stream.concat(goal.tasks().stream(), Stream.ofNullable(goal.helper()))
            .map(GoalReport::task)
            .toList());
    if (goal.phase() == Phase.VERIFY) {
      output.section(
          "Report", Optional.ofNullable(goal.helper()).map(GoalTask::result).stream().toList());
    }
    if (!goal.actions().isEmpty()) {
      output.commands(
          goal.actions().stream().map(action -> command.apply(next(goal, action))).toList());
    }
  }

  private static String planned(PlannedTask task) {
    return "%s, %s%s\n%s"
        .formatted(
            task.name(),
            task.wave() == 0 ? "in no wave" : "wave " + task.wave(),
            task.depends().isEmpty() ? "" : ", after " + String.join(", ", task.depends()),
            task.brief());
  }

  private static String task(GoalTask task) {
    return "%s %s: %s\n%s"
        .formatted(
            task.id(),
            task.state().word(),
            Printable.clip(Printable.line(task.objective()), 100),
            task.reason());
  }

  private static String next(GoalView goal, GoalAction action) {
    return switch (action) {
      case YES -> "goal yes %s --seen %s".formatted(goal.id(), goal.seen());
      case EDIT_PLAN -> "goal plan %s FILE".formatted(goal.id());
      case REPLAN -> "goal replan %s --message TEXT".formatted(goal.id());
      case CANCEL -> "goal cancel " + goal.id();
    };
  }
}
