package org.countersign.core.goal;

import java.util.List;

/** What a person did to a goal after proposing it. */
public sealed interface GoalEvent {
  /** They wrote the plan themselves. */
  record Planned(String plan) implements GoalEvent {}

  /** They had this task draft another. */
  record Replanned(String planner) implements GoalEvent {}

  /**
   * They said yes.
   *
   * @param shown the plan or report that they saw, in the phases that have one
   * @param started the tasks that it submitted, wave by wave
   */
  record Agreed(Phase left, String shown, List<List<String>> started) implements GoalEvent {}

  /** They gave it up. */
  record Cancelled() implements GoalEvent {}
}
