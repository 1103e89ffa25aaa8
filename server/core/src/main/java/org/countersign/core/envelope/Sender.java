package org.countersign.core.envelope;

import java.util.Set;
import java.util.function.Predicate;
import org.countersign.core.signature.SshKey;

/**
 * What a receiver knows of one peer.
 *
 * @param seen whether an envelope with this id has come from the peer before
 * @param lastSeq the highest number that was used up, or 0. Only WOUF's dialect looks at it.
 */
public record Sender(
    Dialect dialect,
    Set<SshKey> keys,
    Set<SshKey> revokedKeys,
    Predicate<String> seen,
    long lastSeq) {
  /** A peer from whom nothing has come yet. */
  public Sender(Dialect dialect, Set<SshKey> keys, Set<SshKey> revokedKeys) {
    this(dialect, keys, revokedKeys, _ -> false, 0);
  }
}
