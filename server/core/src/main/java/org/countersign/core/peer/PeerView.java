package org.countersign.core.peer;

import java.time.Instant;
import java.util.List;
import org.countersign.core.envelope.Dialect;
import org.jspecify.annotations.Nullable;

/**
 * A peer, for people and scripts.
 *
 * @param fingerprint of its current keys; empty without one
 * @param keys newest first
 */
public record PeerView(
    String name,
    Dialect dialect,
    Peer.State state,
    String fingerprint,
    PeerTerms terms,
    List<Key> keys) {
  /** One set of its keys. */
  public record Key(
      String fingerprint,
      PeerKey.State state,
      boolean handedOver,
      @Nullable Instant endedAt,
      PublicKeys keys) {}

  public static PeerView of(Peer peer, Instant now) {
    return new PeerView(
        peer.name(),
        peer.dialect(),
        peer.state(now),
        peer.fingerprint(),
        peer.terms(),
        peer.keys().reversed().stream()
            .map(key ->
                new Key(
                    key.keys().fingerprint(peer.name()),
                    key.state(),
                    key.handedOverBy() != null,
                    key.endedAt(),
                    key.keys()))
            .toList());
  }
}
