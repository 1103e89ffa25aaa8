package org.countersign.core.goal;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.core.brief.Brief;
import org.countersign.core.brief.Prose;
import org.countersign.core.harness.WorkerReport;
import org.countersign.core.pack.Frame;
import org.countersign.core.team.DataClass;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** Writes the briefs that a goal submits. */
final class GoalBriefs {
  private GoalBriefs() {}

  static String planner(Charter goal) {
    return planner(goal, List.of(), null, null, "");
  }

  /**
   * {@code last} is the plan that was turned down, {@code drafter} the task that drafted it, and
   * {@code wish} what the person said of it.
   */
  static String planner(
      Charter goal,
      List<GoalTask> done,
      @Nullable Plan last,
      @Nullable GoalTask drafter,
      String wish) {
    return head("plan", goal, Stream.concat(classesOf(done), classesOf(last, drafter)))
        + section("Objective", "Plan the goal %s: %s".formatted(goal.id(), goal.title()))
        + section("The goal", goal.text())
        + section("Done already", list(done))
        + section("What to change in the plan", wish)
        + section("The last plan", last == null ? "" : Frame.cited(last.text()))
        + section(
            "What was wrong with it",
            last == null || last.problems().isEmpty()
                ? ""
                : Frame.cited(String.join("\n", last.problems())))
        + section("Constraints", goal.split() ? inParts() : inWaves())
        + section("Expected output", format());
  }

  static String check(Charter goal, List<GoalTask> done) {
    return head("analysis", goal, classesOf(done))
        + section(
            "Objective", "Check that the goal %s is met: %s".formatted(goal.id(), goal.title()))
        + section("The goal", goal.text())
        + section("Done already", list(done))
        + section(
            "Expected output",
            "Go through all that the goal asks for, in the repository as it is now. Say for each point whether it is met and how you know, what is missing, and what you could not check.");
  }

  static String task(Charter goal, String name, Brief brief) {
    return brief.text().strip()
        + "\n\n"
        + (brief.repository() == null ? repository(goal) : "")
        + (brief.choices().dataClass() == null ? dataClass(goal.dataClass()) : "")
        + section(
            "Its goal",
            "This is the task %s of the goal %s: %s".formatted(name, goal.id(), goal.title()));
  }

  private static String format() {
    return """
    Your summary is the plan and nothing else, in at most %d characters: one brief after the other, each \
    with every field of this example. A brief of the class security also needs a Threat model.

    ```
    Task: api
    Depends: none
    Class: standard
    Paths: src/orders/**, docs/orders.md
    Objective: Page the order list.
    Acceptance criteria:
    - A page holds at most 50 orders.
    Scope: The list endpoint.
    Out of scope: The search.
    Inputs: src/orders/OrderResource.java
    Constraints: Existing callers keep working.
    Expected output: The change, with tests.
    ```
    """
        .formatted(WorkerReport.LONGEST_SUMMARY - 500);
  }

  private static String inWaves() {
    return """
    Plan at most %d tasks. Under Depends, list the names of those that must be merged first. Tasks whose \
    dependencies are met run at the same time, so no file may match the Paths of two of them.
    """
        .formatted(Plan.MOST_TASKS);
  }

  private static String inParts() {
    return """
    Split it into at most %d parts, which run one after the other in the order that you give. Each must \
    pass the gate by itself, keep the class of the whole, and have Paths within those of the whole.
    """
        .formatted(Plan.MOST_PARTS);
  }

  /** A brief is as confidential as all that it quotes. */
  private static String head(String briefClass, Charter goal, Stream<DataClass> quoted) {
    DataClass highest =
        Stream.concat(Stream.ofNullable(goal.dataClass()), quoted)
            .max(Comparator.naturalOrder())
            .orElse(null);
    return "Class: " + briefClass + "\n" + repository(goal) + dataClass(highest);
  }

  private static Stream<DataClass> classesOf(List<GoalTask> done) {
    return done.stream().map(GoalTask::dataClass);
  }

  /** Its text counts too, since a brief that cannot be read is not among its tasks. */
  private static Stream<DataClass> classesOf(@Nullable Plan plan, @Nullable GoalTask drafter) {
    if (plan == null) {
      return Stream.empty();
    }
    return Stream.of(
            plan.tasks().stream().flatMap(task -> Stream.ofNullable(task.dataClass())),
            Prose.dataClass(plan.text(), "plan").stream(),
            Stream.ofNullable(drafter).map(GoalTask::dataClass))
        .flatMap(classes -> classes);
  }

  private static String repository(Charter goal) {
    return "Repository: " + goal.repository() + "\n";
  }

  private static String dataClass(@Nullable DataClass data) {
    return data == null ? "" : "Data class: " + data.word() + "\n";
  }

  private static String list(List<GoalTask> done) {
    return done.stream()
        .map(task ->
            "- %s, %s".formatted(task.id(), Printable.clip(Printable.line(task.objective()), 200)))
        .collect(Collectors.joining("\n"));
  }

  private static String section(String heading, String text) {
    return text.isBlank() ? "" : "\n## " + heading + "\n" + Prose.escaped(text.strip()) + "\n";
  }
}
