package org.countersign.core.goal;

import java.time.Instant;
import java.util.List;
import org.countersign.core.Named;
import org.countersign.core.request.Deed;
import org.countersign.core.team.DataClass;
import org.jspecify.annotations.Nullable;

/**
 * A goal as people and scripts see it.
 *
 * @param id such as {@code G-2}, counted within the team
 * @param dataClass the highest of its repository, its text and its tasks
 * @param sizing what the classifier makes of its text, in INIT
 * @param plan the text of the plan that is proposed or agreed
 * @param planned its tasks, until it is agreed
 * @param problems why it cannot be agreed to
 * @param helper the task that drafts the plan, or checks the result
 * @param waves the ids of the agreed plan's tasks
 * @param tasks those, after the tasks of plans that were given up
 * @param seen what a yes must name; null unless the goal waits for one
 * @param actions what the reader may do now; a hint, since each act is decided again
 */
public record GoalView(
    String id,
    String team,
    String title,
    String text,
    String repository,
    DataClass dataClass,
    boolean split,
    Phase phase,
    GoalState state,
    String reason,
    @Nullable Sizing sizing,
    @Nullable String plan,
    List<PlannedTask> planned,
    List<String> problems,
    @Nullable GoalTask helper,
    List<List<String>> waves,
    List<GoalTask> tasks,
    @Nullable String seen,
    List<GoalAction> actions,
    List<Step> history,
    Instant updatedAt) {

  /**
   * One of its ledger entries.
   *
   * @param phase the one that the goal was in
   */
  public record Step(Kind kind, Phase phase, Deed deed) {}

  /** The entry's kind, after {@code goal-}. */
  public enum Kind implements Named {
    PROPOSED,
    PLANNED,
    REPLANNED,
    AGREED,
    CANCELLED
  }

  /** Newest first. {@code next} is the {@code after} of the next page, if there is one. */
  public record Page(List<GoalView> goals, @Nullable String next) {}
}
