package org.countersign.core.decision;

import java.util.Optional;

/**
 * What bears on whether a pick goes ahead without a person.
 *
 * @param auto whether both the team's policy of today and the task's say so
 * @param security whether the task is of the class security
 * @param doubted whether the scanner found anything in the bots' words
 * @param gone how many of the task's decisions have gone ahead already
 */
public record Latitude(boolean auto, boolean security, boolean doubted, boolean halted, long gone) {
  /** An answer wakes the worker, which may ask again. */
  public static final int MOST_A_TASK = 3;

  /** Why a person must decide. Empty if the pick goes ahead. */
  public Optional<String> obstacle(Ballot.Pick pick) {
    if (!auto) {
      return Optional.of("Under the autonomy ask, a person decides.");
    } else if (!pick.reversible()) {
      return Optional.of("The decide bot does not call it reversible.");
    } else if (pick.risk().isEmpty()) {
      return Optional.of("The decide bot named no remaining risk.");
    } else if (security) {
      return Optional.of("In work of the class security, a person decides.");
    } else if (doubted) {
      return Optional.of("The scanner found something in what the bots wrote.");
    } else if (halted) {
      return Optional.of("A halt covered the task when the advice came.");
    } else if (gone >= MOST_A_TASK) {
      return Optional.of(
          "%d decisions of this task have already gone ahead without a person.".formatted(gone));
    }
    return Optional.empty();
  }
}
