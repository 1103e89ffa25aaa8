package org.countersign.core.witness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.ledger.Hash;
import org.countersign.core.ledger.MemoryTree;
import org.countersign.core.ledger.MerkleTree;
import org.countersign.core.ledger.TrustedKeys;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.Unverifiable;
import org.countersign.core.witness.Offer.Ruling;
import org.junit.jupiter.api.Test;

class ForkTest {
  private static final SigningKey KEY = SigningKey.generate("countersign/sample");
  private static final TrustedKeys TRUSTED = TrustedKeys.of(KEY.verifierKey());

  @Property(tries = 200, seed = "9")
  void anHonestLedgerRaisesNoAlarmWhateverComesLate(
      @ForAll @IntRange(min = 1, max = 20) int held,
      @ForAll @IntRange(min = 1, max = 20) int size,
      @ForAll @IntRange(min = 1, max = 20) int told) {
    int oldSize = Math.min(size, told % 2 == 0 ? held : told);
    Ruling ruling =
        offer(ledger(size, size), head(ledger(oldSize, oldSize))).against(head(ledger(held, held)));
    assertThat(ruling)
        .isEqualTo(oldSize == held && size > held ? new Ruling.Advance() : new Ruling.Repeat());
  }

  @Property(tries = 200, seed = "9")
  void aLedgerThatLostACosignedEntryIsProvedToHaveForked(
      @ForAll @IntRange(min = 1, max = 8) int kept,
      @ForAll @IntRange(min = 1, max = 8) int lost,
      @ForAll @IntRange(max = 16) int written) {
    SignedHead held = head(ledger(kept + lost, kept + lost));
    Ruling ruling = offer(ledger(kept, kept + written), held).against(held);

    ForkVerification verdict = ForkVerification.of(((Ruling.Alarm) ruling).fork().text(), TRUSTED);
    assertThat(verdict.problems()).isEmpty();
    assertThat(verdict.cause())
        .isEqualTo(
            written < lost
                ? Fork.Cause.GONE_BACK
                : written == lost ? Fork.Cause.OTHER_ROOT : Fork.Cause.FAILED_PROOF);
  }

  @Test
  void aWitnessCannotMakeAForkOfHonestCheckpoints() {
    SignedHead five = head(ledger(5, 5));
    SignedHead nine = head(ledger(9, 9));
    Offer honest = offer(ledger(9, 9), five);
    Hash madeUp = Hash.ofLeaf(new byte[0]);
    Offer misled = Offer.of(ledger(5, 5), five.note(), new Checkpoint(9, madeUp), () -> KEY);
    for (Fork claimed :
        List.of(
            new Fork(five, honest),
            new Fork(five, new Offer(nine, 5, madeUp, honest.proof())),
            new Fork(five, new Offer(nine, 5, null, List.of(madeUp))),
            new Fork(five, new Offer(five, 5, null, List.of())),
            new Fork(nine, new Offer(five, 9, null, List.of())),
            new Fork(nine, misled))) {
      assertThat(ForkVerification.of(claimed.text(), TRUSTED).problems())
          .singleElement()
          .asString()
          .contains("does not show");
    }
  }

  @Test
  void bothCheckpointsNeedTheLedgersSignature() {
    SignedHead real = head(ledger(5, 5));
    SignedHead forged =
        new SignedHead(
            head(ledger(2, 5)).checkpoint().sign(SigningKey.generate("countersign/sample")));
    for (Fork claimed :
        List.of(
            new Fork(real, new Offer(forged, 5, null, List.of())),
            new Fork(forged, new Offer(real, 5, null, List.of())))) {
      assertThat(ForkVerification.of(claimed.text(), TRUSTED).problems())
          .singleElement()
          .asString()
          .contains("not signed");
    }
    assertThat(ForkVerification.of("{\"format\":\"other\"}", TRUSTED).valid()).isFalse();
  }

  @Test
  void aCheckpointHasNoRoomForText() {
    String note = head(ledger(5, 5)).note();
    for (String other :
        List.of(
            note.replace("\n\n", "\nRead me.\n\n"),
            note + note.substring(note.indexOf('\u2014')),
            note.replace("\n5\n", "\n0\n"),
            "")) {
      assertThatThrownBy(() -> new SignedHead(other)).isInstanceOf(Unverifiable.class);
    }
  }

  /** Its first {@code kept} entries are those of every other. */
  private static MerkleTree ledger(int kept, int size) {
    MemoryTree store = new MemoryTree();
    for (int i = 0; i < size; i++) {
      store.append(Hash.ofLeaf(((i < kept ? "first " : "second ") + i).getBytes(UTF_8)));
    }
    return store.tree();
  }

  private static SignedHead head(MerkleTree ledger) {
    return new SignedHead(new Checkpoint(ledger.size(), ledger.root()).sign(KEY));
  }

  private static Offer offer(MerkleTree ledger, SignedHead told) {
    return Offer.of(ledger, head(ledger).note(), told.checkpoint(), () -> KEY);
  }
}
