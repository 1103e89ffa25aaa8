package org.countersign.core.browse;

import java.time.Instant;
import java.util.List;
import org.countersign.core.Named;
import org.jspecify.annotations.Nullable;

/**
 * A ledger's keys, newest first.
 *
 * @param sources the names of the operator's key sources, for an admin alone
 * @param mayChange whether the caller may ask for a rotation, and revoke
 */
public record KeyList(List<Key> keys, List<String> sources, boolean mayChange) {
  /** Only the current key signs. What a retired one signed still counts. */
  public enum State implements Named {
    CURRENT,
    RETIRED,
    REVOKED
  }

  /**
   * One key.
   *
   * @param entry the index of the entry that brought it in
   * @param source null for a key that the server made
   */
  public record Key(
      String id, String key, State state, long entry, Instant since, @Nullable String source) {}
}
