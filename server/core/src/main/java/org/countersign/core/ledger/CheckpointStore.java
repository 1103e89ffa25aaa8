package org.countersign.core.ledger;

import java.io.IOException;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;

/** Holds one text for each team, where a restore of the database does not reach. */
public interface CheckpointStore {
  /** Where an operator finds the team's text. */
  String place(UUID team);

  /** The text as it is now. */
  Optional<String> read(UUID team) throws IOException;

  /**
   * The text for each act, which must be cheap. It is never older than this process's last write,
   * and may lag another's by a moment.
   *
   * @param expected what it most likely is, or else empty
   */
  Optional<String> recent(UUID team, String expected) throws IOException;

  /**
   * Writes the note if there is no text, or if that one is outdated. No other writer comes between
   * the test and the write, and the result is durable when this returns.
   */
  void replace(UUID team, String note, Predicate<String> isOutdated) throws IOException;
}
