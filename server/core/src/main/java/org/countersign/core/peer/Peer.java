package org.countersign.core.peer;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.core.Named;
import org.countersign.core.Refusal;
import org.countersign.core.age.AgeRecipient;
import org.countersign.core.envelope.Dialect;
import org.countersign.core.envelope.Kind;
import org.countersign.core.signature.SshKey;
import org.countersign.core.signature.VerifierKey;
import org.countersign.core.witness.WitnessKey;
import org.jspecify.annotations.Nullable;

/**
 * A team that this one has paired with. The authority chain names the digest of this record's JSON,
 * so members may be added but not renamed.
 *
 * @param keys oldest first
 */
public record Peer(
    String name, Dialect dialect, List<PeerKey> keys, PeerTerms terms, boolean revoked) {
  /** Envelopes pass only while it is active. */
  public enum State implements Named {
    ACTIVE,
    EXPIRED,
    /** Its current key was revoked. */
    KEYLESS,
    REVOKED
  }

  public Peer {
    keys = List.copyOf(keys);
  }

  public State state(Instant now) {
    if (revoked) {
      return State.REVOKED;
    }
    if (currentKeys().isEmpty()) {
      return State.KEYLESS;
    }
    return now.isBefore(terms.expiresAt()) ? State.ACTIVE : State.EXPIRED;
  }

  /** Why nothing may pass now. Empty for an active peer. */
  public Optional<Refusal> closed(Instant now) {
    return Optional.ofNullable(
        switch (state(now)) {
          case ACTIVE -> null;
          case EXPIRED ->
              Refusal.refused(
                  "peer-expired",
                  "The pairing with %s has expired.".formatted(name),
                  "Give it a later expiry in its terms.");
          case KEYLESS ->
              Refusal.refused(
                  "peer-keyless",
                  "The key of the peer %s is revoked.".formatted(name),
                  "Pair again, with a new card.");
          case REVOKED ->
              Refusal.refused(
                  "peer-revoked",
                  "The peer %s is revoked.".formatted(name),
                  "Pair again, with a new card.");
        });
  }

  /** Whether the terms let this kind pass. The server's own kinds need no place in them. */
  public boolean allows(Kind kind) {
    return switch (kind) {
      case RECEIPT, ROTATION -> dialect == Dialect.COUNTERSIGN;
      case CHECKPOINT, COSIGNATURE -> terms.witness();
      default -> terms.kinds().contains(kind);
    };
  }

  /** The current ones, and a retired one for as long as its envelopes can be on their way. */
  public List<SshKey> signingKeys(Instant now) {
    return signing(key -> key.signsAt(now, dialect.longestLifetime()));
  }

  /** Those that were revoked, or were handed over by one that was. */
  public List<SshKey> revokedKeys() {
    List<SshKey> counting = signing(PeerKey::counts);
    return signing(key -> !key.counts()).stream().filter(key -> !counting.contains(key)).toList();
  }

  /** Whether a key has been revoked since, so that others may read what was encrypted then. */
  public boolean lostKeySince(Instant time) {
    return keys.stream()
        .anyMatch(key -> !key.counts() && key.endedAt() != null && key.endedAt().isAfter(time));
  }

  /** Several only for WOUF. */
  public List<PeerKey> currentKeys() {
    return keys.stream().filter(key -> key.state() == PeerKey.State.CURRENT).toList();
  }

  public Optional<AgeRecipient> ageRecipient() {
    return currentKeys().stream().findFirst().map(key -> key.keys().age()).map(AgeRecipient::parse);
  }

  public Optional<VerifierKey> ledgerKey() {
    return currentKeys().stream()
        .findFirst()
        .map(key -> key.keys().ledger())
        .map(VerifierKey::parse);
  }

  /** Newest first, with the retired ones, which signed what the peer wrote before a rotation. */
  public List<VerifierKey> ledgerKeys() {
    return counting(PublicKeys::ledger).map(VerifierKey::parse).toList();
  }

  public Optional<WitnessKey> witnessKey() {
    return currentKeys().stream()
        .findFirst()
        .map(key -> key.keys().witness())
        .map(WitnessKey::parse);
  }

  /** Newest first, with the retired ones. */
  public List<WitnessKey> witnessKeys() {
    return counting(PublicKeys::witness).map(WitnessKey::parse).toList();
  }

  /** Of the current keys. Empty without one. */
  public String fingerprint() {
    return currentKeys().stream()
        .map(key -> key.keys().fingerprint(name))
        .collect(Collectors.joining(", "));
  }

  public Peer with(PeerTerms other) {
    return new Peer(name, dialect, keys, other, revoked);
  }

  Peer with(List<PeerKey> other) {
    return new Peer(name, dialect, other, terms, revoked);
  }

  private Stream<String> counting(Function<PublicKeys, @Nullable String> which) {
    return keys.reversed().stream()
        .filter(PeerKey::counts)
        .flatMap(key -> Stream.ofNullable(which.apply(key.keys())))
        .distinct();
  }

  private List<SshKey> signing(Predicate<PeerKey> which) {
    return keys.stream().filter(which).map(key -> key.keys().signingKey()).distinct().toList();
  }
}
