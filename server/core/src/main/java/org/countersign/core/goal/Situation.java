package org.countersign.core.goal;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.brief.Briefs;
import org.countersign.core.harness.WorkerReport;
import org.countersign.core.task.TaskState;
import org.jspecify.annotations.Nullable;

/** A goal together with how its tasks stand: what a person is shown, and what they may do. */
public final class Situation {
  private record Stand(GoalState state, String reason) {}

  private final Goal goal;
  private final List<GoalTask> tasks;
  private final @Nullable GoalTask helper;
  private final @Nullable Plan plan;
  private final Stand stand;

  public Situation(Goal goal, TeamBriefs briefs, Function<String, GoalTask> lookUp) {
    this.goal = goal;
    tasks = goal.tasks().stream().map(lookUp).toList();
    helper = goal.helper() == null ? null : lookUp.apply(goal.helper());
    plan =
        goal.ending() == null && goal.phase().compareTo(Phase.REALIZE) < 0
            ? candidate(briefs)
            : null;
    stand = judge();
  }

  /** Refuses a text that no brief can hold, such as one that still says TO FILL. */
  public static void requirePlannable(Charter goal) {
    var _ = Briefs.parse(GoalBriefs.planner(goal), "the planner's brief");
  }

  public Goal goal() {
    return goal;
  }

  public GoalState state() {
    return stand.state();
  }

  public String reason() {
    return stand.reason();
  }

  /** Those of its plans. */
  public List<GoalTask> tasks() {
    return tasks;
  }

  public Optional<GoalTask> helper() {
    return Optional.ofNullable(helper);
  }

  /** One that is yet to be agreed to. */
  public Optional<Plan> plan() {
    return Optional.ofNullable(plan);
  }

  /** The plan or the report that a yes is about, in the phases that have one. */
  public String shown() {
    return plan != null
        ? plan.text()
        : goal.phase() == Phase.VERIFY ? helper().map(GoalTask::result).orElse("") : "";
  }

  /** A digest of all that a yes would be a yes to. Empty unless the goal waits for one. */
  public Optional<String> seen() {
    if (state() != GoalState.READY) {
      return Optional.empty();
    }
    List<String> results =
        tasks.stream().map(task -> task.id() + " " + task.done() + " " + task.result()).toList();
    return Optional.of(
        Sha256.hex(
            Json.write(
                List.of(
                    goal.charter(),
                    goal.phase(),
                    goal.version(),
                    shown(),
                    plan().map(Plan::tasks).orElse(List.of()),
                    results))));
  }

  public List<GoalAction> actions() {
    return Stream.of(GoalAction.values()).filter(this::allows).toList();
  }

  public void require(GoalAction action) {
    if (!allows(action)) {
      throw Refusal.refused(
          "wrong-state",
          "That cannot be done to %s now.".formatted(goal.charter().id())
              + " "
              + reason()
              + (plan == null
                  ? ""
                  : plan.problems().stream()
                      .map(problem -> " " + problem)
                      .collect(Collectors.joining())),
          "Nothing was started.");
    }
  }

  /**
   * The briefs that this yes submits, wave by wave. Refuses a yes to anything but what is there.
   */
  public List<List<String>> agree(String seen) {
    require(GoalAction.YES);
    if (!seen().orElseThrow().equals(seen)) {
      throw Refusal.refused(
          "yes-stale",
          "The yes is not for %s as it stands now.".formatted(goal.charter().id()),
          "Read the goal again, and say yes to that.");
    }
    return switch (goal.phase()) {
      case INIT -> plan == null ? List.of(List.of(GoalBriefs.planner(goal.charter()))) : List.of();
      case CONCEPT ->
          plan().orElseThrow().waves().stream()
              .map(wave -> wave.stream().map(PlannedTask::brief).toList())
              .toList();
      case REALIZE -> List.of(List.of(GoalBriefs.check(goal.charter(), done())));
      case VERIFY -> List.of();
    };
  }

  /** The brief for another plan, which is shown the last one if {@code withLast}. */
  public String replan(String wish, boolean withLast) {
    require(GoalAction.REPLAN);
    return GoalBriefs.planner(goal.charter(), done(), withLast ? plan : null, helper, wish);
  }

  /** What goes when the goal or its plan is given up. */
  public List<String> unfinished() {
    return Stream.concat(helper().stream(), current().stream())
        .filter(task -> !task.done())
        .map(GoalTask::id)
        .toList();
  }

  private boolean allows(GoalAction action) {
    boolean underWay = goal.phase() == Phase.REALIZE && state() == GoalState.ACTIVE;
    boolean mayPlan = !underWay && !goal.charter().text().isEmpty();
    return !state().hasEnded()
        && switch (action) {
          case YES -> state() == GoalState.READY;
          case EDIT_PLAN -> mayPlan;
          case REPLAN -> mayPlan && goal.phase() != Phase.INIT;
          case CANCEL -> true;
        };
  }

  private List<GoalTask> done() {
    return tasks.stream().filter(GoalTask::done).toList();
  }

  private List<GoalTask> current() {
    return tasks.subList(goal.earlier().size(), tasks.size());
  }

  private @Nullable Plan candidate(TeamBriefs briefs) {
    if (goal.plan() != null) {
      return Plan.read(goal.plan(), goal.charter(), briefs);
    }
    String draft = helper().map(GoalTask::result).orElse(null);
    if (draft == null) {
      return null;
    }
    Plan read = Plan.read(draft, goal.charter(), briefs);
    // What is left of one that was cut may well be a valid plan, without its last tasks.
    return draft.length() >= WorkerReport.LONGEST_SUMMARY - 1
        ? read.with("The planner's draft was too long, and its end is cut off.")
        : read;
  }

  private Stand judge() {
    if (goal.ending() != null) {
      return new Stand(
          goal.ending(),
          goal.ending() == GoalState.DONE
              ? "A person has confirmed that the goal is met."
              : "A person cancelled it.");
    }
    if (goal.charter().text().isEmpty()) {
      return new Stand(GoalState.BLOCKED, "Its text has been erased, so it can only be cancelled.");
    }
    return switch (goal.phase()) {
      case INIT ->
          new Stand(
              GoalState.READY,
              plan == null
                  ? "It waits for a yes to the goal. The planner then drafts its tasks."
                  : "It waits for a yes to the goal. Its plan comes next.");
      case CONCEPT -> concept();
      case REALIZE -> realize();
      case VERIFY -> verify(helper().orElseThrow());
    };
  }

  private Stand concept() {
    if (plan != null) {
      return plan.problems().isEmpty()
          ? new Stand(GoalState.READY, "It waits for a yes to the plan. Its tasks then start.")
          : new Stand(
              GoalState.BLOCKED, "The plan has problems. Edit it, or have it drafted again.");
    }
    GoalTask planner = helper().orElseThrow();
    return planner.state() == TaskState.CANCELLED || planner.done()
        ? new Stand(
            GoalState.BLOCKED,
            "The planner's task %s has left no plan. Write one, or have it drafted again."
                .formatted(planner.id()))
        : new Stand(GoalState.ACTIVE, "The plan is being drafted in %s.".formatted(planner.id()));
  }

  private Stand realize() {
    List<String> cancelled =
        current().stream()
            .filter(task -> task.state() == TaskState.CANCELLED)
            .map(GoalTask::id)
            .toList();
    if (!cancelled.isEmpty()) {
      return new Stand(
          GoalState.BLOCKED,
          "Cancelled: %s. Retry that, or plan the rest anew."
              .formatted(String.join(", ", cancelled)));
    }
    long done = current().stream().filter(GoalTask::done).count();
    return done == current().size()
        ? new Stand(
            GoalState.READY,
            "All its tasks are done. After a yes, a bot checks the result against the goal.")
        : new Stand(GoalState.ACTIVE, "Tasks done: %d of %d.".formatted(done, current().size()));
  }

  private static Stand verify(GoalTask check) {
    if (check.state() == TaskState.CANCELLED) {
      return new Stand(
          GoalState.READY, "The check was cancelled. A yes ends the goal without a report.");
    }
    return check.done()
        ? new Stand(GoalState.READY, "The report is in. A yes ends the goal.")
        : new Stand(GoalState.ACTIVE, "The result is being checked in %s.".formatted(check.id()));
  }
}
