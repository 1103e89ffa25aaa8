package org.countersign.core.peer;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.countersign.core.Refusal;
import org.countersign.core.signature.VerifierKey;
import org.jspecify.annotations.Nullable;

/** How a peer's keys change. Each method gives the peer as it is afterwards. */
public final class KeyRing {
  /** Each is an entry in all later evidence, so a peer must not be able to write them at will. */
  private static final int HAND_OVERS_A_DAY = 5;

  private KeyRing() {}

  /** With the keys that a person has compared. Those that it had before retire. */
  public static Peer paired(
      @Nullable Peer before, Introduction offered, PeerTerms terms, Instant now) {
    List<PeerKey> keys = new ArrayList<>();
    if (before != null) {
      requireSameTeam(before, offered);
      for (PeerKey old : before.keys()) {
        boolean confirmed =
            offered.keys().stream()
                .anyMatch(key -> key.keys().signing().equals(old.keys().signing()));
        if (confirmed && old.state() == PeerKey.State.REVOKED) {
          throw Refusal.refused(
              "peer-key-revoked",
              "The key %s is revoked, and cannot be trusted again."
                  .formatted(old.keys().signingKey().fingerprint()),
              "Ask the peer to rotate its keys, and to give you the new card.");
        }
        if (offered.keys().stream().noneMatch(key -> key.keys().equals(old.keys()))) {
          PeerKey retired = retired(old, now);
          keys.add(confirmed ? retired.confirmed() : retired);
        }
      }
    }
    keys.addAll(offered.keys());
    return new Peer(offered.name(), offered.dialect(), keys, terms, false);
  }

  /**
   * With the keys of a card that came in an envelope. One that a later card has overtaken changes
   * nothing.
   *
   * @param signer the fingerprint of the key that signed the envelope
   */
  public static Peer handedOver(Peer peer, String signer, PeerCard card, Instant now) {
    if (peer.currentKeys().stream().anyMatch(key -> key.issue() >= card.issue())) {
      return peer;
    }
    PeerKey current =
        peer.currentKeys().stream()
            .filter(key -> key.keys().signingKey().fingerprint().equals(signer))
            .findFirst()
            .orElseThrow(
                () -> refused("The key that signed the hand-over is not the peer's current one."));
    if (!card.name().equals(peer.name()) || !origin(card.keys()).equals(origin(current.keys()))) {
      throw refused("The hand-over is to the card of another team.");
    }
    if (!card.keys().signing().equals(current.keys().signing())
        && peer.keys().stream()
            .anyMatch(key -> key.keys().signing().equals(card.keys().signing()))) {
      throw refused("The hand-over is to a key that the peer has had before.");
    }
    Instant yesterday = now.minus(Duration.ofDays(1));
    if (peer.keys().stream()
            .filter(key -> key.endedAt() != null && key.endedAt().isAfter(yesterday))
            .count()
        >= HAND_OVERS_A_DAY) {
      throw refused("The peer has changed its keys too often in one day.");
    }
    PeerKey next =
        new PeerKey(
            card.keys(), card.issue(), current.keys().signing(), PeerKey.State.CURRENT, null);
    return peer.with(
        Stream.concat(peer.keys().stream().map(key -> retired(key, now)), Stream.of(next))
            .toList());
  }

  /**
   * Without the key of this fingerprint, and without all that only it vouches for: whoever stole it
   * may have handed over to keys of their own.
   */
  public static Peer withoutKey(Peer peer, String fingerprint, Instant now) {
    String signing =
        peer.keys().stream()
            .filter(key -> key.state() != PeerKey.State.REVOKED)
            .map(PeerKey::keys)
            .filter(keys ->
                PublicKeys.alike(keys.fingerprint(peer.name()), fingerprint)
                    || PublicKeys.alike(keys.signingKey().fingerprint(), fingerprint))
            .findFirst()
            .orElseThrow(() ->
                Refusal.notFound(
                    "peer-key-unknown",
                    "The peer has no such key, or it is already revoked.",
                    "Give its whole fingerprint, as `countersign peer show` prints it."))
            .signing();
    Set<String> fallen = new HashSet<>(Set.of(signing));
    for (int known = 0; known < fallen.size(); ) {
      known = fallen.size();
      peer.keys().stream()
          .filter(key -> fallen.contains(key.handedOverBy()))
          .forEach(key -> fallen.add(key.keys().signing()));
    }
    return peer.with(
        peer.keys().stream()
            .map(key ->
                key.keys().signing().equals(signing)
                    ? key.ended(PeerKey.State.REVOKED, now)
                    : fallen.contains(key.handedOverBy()) ? voided(key, now) : key)
            .toList());
  }

  public static Peer revoked(Peer peer, Instant now) {
    return new Peer(
        peer.name(),
        peer.dialect(),
        peer.keys().stream().map(key -> voided(key, now)).toList(),
        peer.terms(),
        true);
  }

  /** Whether one could pass its envelopes, checkpoints or evidence off as the other's. */
  public static boolean overlap(PublicKeys one, PublicKeys other) {
    return one.signing().equals(other.signing())
        || (one.ledger() != null && origin(one).equals(origin(other)));
  }

  private static void requireSameTeam(Peer before, Introduction offered) {
    if (!before.revoked()
        && !origin(before.keys().getLast().keys())
            .equals(origin(offered.keys().getFirst().keys()))) {
      throw Refusal.refused(
          "peer-name-taken",
          "Another team is your peer under the name %s.".formatted(before.name()),
          "Revoke that peer first, or ask this one to choose another name.");
    }
  }

  /** The name of its ledger, which no rotation changes. Empty for WOUF. */
  private static String origin(PublicKeys keys) {
    return keys.ledger() == null ? "" : VerifierKey.parse(keys.ledger()).name();
  }

  private static PeerKey retired(PeerKey key, Instant now) {
    return key.state() == PeerKey.State.CURRENT ? key.ended(PeerKey.State.RETIRED, now) : key;
  }

  private static PeerKey voided(PeerKey key, Instant now) {
    return key.counts() ? key.ended(PeerKey.State.VOID, now) : key;
  }

  private static Refusal refused(String reason) {
    return Refusal.refused(
        "hand-over-refused",
        reason,
        "Pair again with the peer's card, and compare its fingerprint.");
  }
}
