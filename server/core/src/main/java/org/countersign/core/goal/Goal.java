package org.countersign.core.goal;

import java.util.List;
import java.util.stream.Stream;
import org.countersign.core.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * A goal, as a pure fold of what people did to it.
 *
 * @param ending null while it is open
 * @param plan one that a person wrote or agreed to, which the planner's draft is not
 * @param helper the task that drafts the plan in CONCEPT, or checks the result in VERIFY
 * @param waves the tasks of the agreed plan
 * @param earlier the tasks of plans that were given up
 * @param version how many events it has had
 */
public record Goal(
    Charter charter,
    Phase phase,
    @Nullable GoalState ending,
    @Nullable String plan,
    @Nullable String helper,
    List<List<String>> waves,
    List<String> earlier,
    int version) {

  public static Goal proposed(Charter charter) {
    return new Goal(charter, Phase.INIT, null, null, null, List.of(), List.of(), 0);
  }

  /**
   * Refuses an event that does not fit. Whether the tasks allow it is for {@link Situation} to say.
   */
  public Goal after(GoalEvent event) {
    if (ending != null) {
      throw misfit();
    }
    return switch (event) {
      case GoalEvent.Planned(var text) ->
          again(phase == Phase.INIT ? phase : Phase.CONCEPT, text, null);
      case GoalEvent.Replanned _ when phase == Phase.INIT -> throw misfit();
      case GoalEvent.Replanned(var planner) -> again(Phase.CONCEPT, null, planner);
      case GoalEvent.Agreed yes when yes.left() != phase -> throw misfit();
      case GoalEvent.Agreed yes -> next(yes);
      case GoalEvent.Cancelled _ -> ended(GoalState.CANCELLED);
    };
  }

  /** Those of its plans, in order. */
  public List<String> tasks() {
    return Stream.concat(earlier.stream(), waves.stream().flatMap(List::stream)).toList();
  }

  private Goal next(GoalEvent.Agreed yes) {
    String first = yes.started().isEmpty() ? null : yes.started().getFirst().getFirst();
    return switch (phase) {
      case INIT -> again(Phase.CONCEPT, plan, first);
      case CONCEPT ->
          new Goal(
              charter, Phase.REALIZE, null, yes.shown(), null, yes.started(), earlier, version + 1);
      case REALIZE ->
          new Goal(charter, Phase.VERIFY, null, plan, first, waves, earlier, version + 1);
      case VERIFY -> ended(GoalState.DONE);
    };
  }

  private Goal again(Phase at, @Nullable String written, @Nullable String planner) {
    return new Goal(charter, at, null, written, planner, List.of(), tasks(), version + 1);
  }

  private Goal ended(GoalState how) {
    return new Goal(charter, phase, how, plan, helper, waves, earlier, version + 1);
  }

  private Refusal misfit() {
    return Refusal.refused(
        "wrong-state",
        "That does not fit the phase of %s.".formatted(charter.id()),
        "Read the goal again.");
  }
}
