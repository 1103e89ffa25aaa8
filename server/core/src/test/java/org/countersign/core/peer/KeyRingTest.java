package org.countersign.core.peer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.core.peer.Cards.NOW;
import static org.countersign.core.peer.Cards.refuses;

import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.countersign.core.Refusal;
import org.countersign.core.envelope.Dialect;
import org.countersign.core.signature.SshKey;
import org.junit.jupiter.api.Test;

class KeyRingTest {
  private final Cards first = Cards.of("birch");
  private final Cards second = first.next();
  private final Cards third = second.next();
  private final Peer paired = first.comparedOver(null);
  private final Peer rotated = first.handOver(paired, second);

  @Test
  void aRetiredKeySignsOnlyForAsLongAsAnEnvelopeLives() {
    Instant end = NOW.plus(Dialect.COUNTERSIGN.longestLifetime());
    assertThat(rotated.signingKeys(end.minusSeconds(1)))
        .containsExactly(first.signer(), second.signer());
    assertThat(rotated.signingKeys(end)).containsExactly(second.signer());
    assertThat(rotated.fingerprint()).isEqualTo(second.card().fingerprint());
  }

  @Test
  void onlyTheCurrentKeyHandsOverAndOnlyToItsOwnTeam() {
    refuses("hand-over-refused", () -> first.handOver(rotated, third));
    PeerCard renamed = new PeerCard("cedar", 9, third.card().keys(), null, null);
    PeerCard otherLedger = new PeerCard("birch", 9, Cards.of("cedar").card().keys(), null, null);
    PeerCard backAgain = new PeerCard("birch", 9, first.card().keys(), null, null);
    for (PeerCard card : List.of(renamed, otherLedger, backAgain)) {
      refuses("hand-over-refused", () -> second.handOver(rotated, new Cards(second.key(), card)));
    }
  }

  @Test
  void aHandOverThatWasOvertakenChangesNothing() {
    Peer compared = third.comparedOver(paired);
    assertThat(first.handOver(compared, second)).isEqualTo(compared);
  }

  @Test
  void aPeerCannotFillTheLedgerWithHandOvers() {
    Peer peer = paired;
    Cards current = first;
    for (int i = 0; i < 5; i++) {
      Cards next = current.next();
      peer = current.handOver(peer, next);
      current = next;
    }
    Peer busy = peer;
    Cards last = current;
    refuses("hand-over-refused", () -> last.handOver(busy, last.next()));
    assertThat(
            KeyRing.handedOver(
                    busy,
                    last.signer().fingerprint(),
                    last.next().card(),
                    NOW.plus(Duration.ofDays(1)))
                .keys())
        .hasSize(7);
  }

  @Test
  void revokingAKeyUndoesWhatItHandedOverUntilAPersonComparesThat() {
    Peer revoked =
        KeyRing.withoutKey(second.handOver(rotated, third), first.card().fingerprint(), NOW);

    assertThat(revoked.state(NOW)).isEqualTo(Peer.State.KEYLESS);
    assertThat(revoked.revokedKeys())
        .containsExactly(first.signer(), second.signer(), third.signer());
    assertThat(revoked.ageRecipient()).isEmpty();
    assertThat(revoked.ledgerKeys()).isEmpty();
    assertThat(third.comparedOver(revoked).signingKeys(NOW)).containsExactly(third.signer());
    refuses("peer-key-revoked", () -> first.comparedOver(revoked));
    assertThat(
            KeyRing.withoutKey(second.comparedOver(rotated), first.signer().fingerprint(), NOW)
                .signingKeys(NOW))
        .containsExactly(second.signer());
  }

  @Test
  void anotherTeamTakesANameOnlyOnceItsHolderIsRevoked() {
    Cards other =
        new Cards(
            second.key(),
            new PeerCard(
                "birch",
                1,
                new PublicKeys(
                    second.signer().line(),
                    second.card().keys().age(),
                    Cards.of("cedar").card().keys().ledger(),
                    second.card().keys().witness()),
                null,
                null));
    refuses("peer-name-taken", () -> other.comparedOver(paired));
    assertThat(other.comparedOver(KeyRing.revoked(paired, NOW)).signingKeys(NOW))
        .containsExactly(other.signer());
  }

  @Property(tries = 60, seed = "9")
  void noRevokedKeyEverSignsAgain(@ForAll @Size(max = 12) List<@IntRange(max = 29) Integer> steps) {
    List<Cards> cards = List.of(first, second, third);
    Set<SshKey> revoked = new HashSet<>();
    Peer peer = paired;
    for (int step : steps) {
      Cards one = cards.get(step % 3);
      try {
        switch (step / 3) {
          case 0, 1, 2 -> peer = one.handOver(peer, cards.get(step / 3));
          case 3, 4, 5, 6 -> peer = one.comparedOver(peer);
          case 7 -> peer = KeyRing.revoked(peer, NOW);
          default -> {
            peer = KeyRing.withoutKey(peer, one.card().fingerprint(), NOW);
            revoked.add(one.signer());
          }
        }
      } catch (Refusal refusal) {
        continue;
      }
      assertThat(peer.signingKeys(NOW)).noneMatch(revoked::contains);
      assertThat(peer.revokedKeys()).containsAll(revoked);
      assertThat(peer.currentKeys()).hasSizeLessThan(2);
    }
  }
}
