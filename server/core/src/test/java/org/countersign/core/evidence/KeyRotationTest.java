package org.countersign.core.evidence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.core.evidence.SampleLedger.HEAD;
import static org.countersign.core.evidence.SampleLedger.KEY;
import static org.countersign.core.evidence.SampleLedger.MERGE;
import static org.countersign.core.evidence.SampleLedger.PERSON;
import static org.countersign.core.evidence.SampleLedger.TASK;
import static org.countersign.core.evidence.SampleLedger.approved;

import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.countersign.core.Refusal;
import org.countersign.core.ledger.Chains;
import org.countersign.core.ledger.Hash;
import org.countersign.core.ledger.KeyHistory;
import org.countersign.core.ledger.TrustedKeys;
import org.countersign.core.signature.SigningKey;
import org.junit.jupiter.api.Test;

class KeyRotationTest {
  private static final SigningKey SECOND = newKey();
  private static final SigningKey THIRD = newKey();

  @Test
  void anyOneKeyVerifiesATaskThatSpansRotations() {
    SampleLedger ledger = new SampleLedger(1).work(HEAD).rotate(SECOND).gate(HEAD, true);
    ledger.review(HEAD).approve(HEAD).merge();
    ledger.add(Chains.AUTHORITY, "secret-set", PERSON, Map.of()).rotate(THIRD);

    for (SigningKey key : List.of(KEY, SECOND, THIRD)) {
      assertThat(verify(ledger, only(key)).commit()).isEqualTo(MERGE);
    }
    assertThat(verify(ledger, only(newKey())).valid()).isFalse();
  }

  @Test
  void theOldKeySignsTheRotationAndTheNewOneAllThatFollows() {
    SampleLedger ledger = approved();
    String before = ledger.checkpoint();
    KeyHistory keys = ledger.rotate(SECOND).keys();

    assertThat(keys.signerOf(8)).isEqualTo(KEY.verifierKey());
    assertThat(keys.signerOf(9)).isEqualTo(SECOND.verifierKey()).isEqualTo(keys.current());
    assertThat(keys.openCheckpoint(before).size()).isEqualTo(8);
    assertThat(keys.openCheckpoint(ledger.checkpoint()).size()).isEqualTo(9);
    assertThatThrownBy(() -> keys.openCheckpoint(ledger.signWith(KEY).checkpoint()))
        .hasMessage("The checkpoint is not signed by this key.");
    assertThat(verify(ledger.merge().signWith(SECOND), only(KEY)).problems())
        .containsExactly("Entry 9 is not signed by this key.");
  }

  @Test
  void aFileFromBeforeARotationNeedsTheOldKeyOrTheKeyFile() {
    SampleLedger old = approved().merge();
    KeyHistory later = approved().merge().rotate(SECOND).keys();

    assertThat(verify(old, saved(TrustedKeys.of(later, List.of()))).valid()).isTrue();
    assertThat(verify(old, only(SECOND)).problems().getFirst()).contains("ledger key --all");
  }

  @Test
  void aProofOfPossessionCountsOnlyInItsPlace() {
    Map<String, String> proof = approved().rotation(SECOND);
    SampleLedger later = approved().add(TASK, "note", "server", Map.of());
    SampleLedger otherPast = new SampleLedger(0).work(HEAD).gate(HEAD, true).approve(HEAD);
    otherPast.add(Chains.AUTHORITY, "secret-set", PERSON, Map.of());

    for (SampleLedger ledger : List.of(later, otherPast)) {
      ledger.add(Chains.AUTHORITY, KeyHistory.ROTATED, PERSON, proof);
      assertThatThrownBy(ledger::keys).hasMessageEndingWith("a key that did not agree to it.");
    }
  }

  @Test
  void keyEntriesAgainstTheRulesAreRefused() {
    assertThatThrownBy(approved().rotate(SECOND).rotate(KEY)::keys).hasMessageContaining("used");
    assertThatThrownBy(approved().rotate(SigningKey.generate("other"))::keys)
        .hasMessageContaining("another ledger");
    assertThatThrownBy(approved().signWith(THIRD).rotate(SECOND)::keys)
        .hasMessage("Entry 8 is not signed by this key.");
    assertThatThrownBy(approved().revoke(KEY)::keys).hasMessageContaining("not retired");
    assertThatThrownBy(approved().rotate(SECOND).revoke(KEY).revoke(KEY)::keys)
        .hasMessageContaining("not retired");
    assertThatThrownBy(
            approved().add(TASK, KeyHistory.ROTATED, PERSON, approved().rotation(SECOND))::keys)
        .hasMessageContaining("out of place");
  }

  @Test
  void theKeyFileTellsOldEvidenceFromWhatAThiefWrites() {
    SampleLedger real = approved().merge();
    Hash merged = real.chain(TASK).getLast().leafHash();
    real.rotate(SECOND).revoke(KEY);
    TrustedKeys file = saved(TrustedKeys.of(real.keys(), List.of(merged)));

    Verification old = verify(approved().merge(), file);
    assertThat(old.commit()).isEqualTo(MERGE);
    assertThat(old.story().getFirst()).contains("has been revoked");
    assertThat(verify(real, file).story()).isNotEmpty().noneMatch(line -> line.contains("revoked"));
    assertThat(verify(real, only(KEY)).story().getFirst())
        .contains("which you gave, has been revoked");

    SampleLedger forged = new SampleLedger(0).work(HEAD).gate(HEAD, true).approve(HEAD).merge();
    assertThat(verify(forged, only(KEY)).valid()).isTrue();
    assertThat(verify(forged, only(SECOND)).valid()).isFalse();
    assertThat(verify(forged, file).problems().getFirst()).contains("rests on the revoked key");
    assertThat(verify(forged.rotate(THIRD), file).problems().getFirst())
        .contains("rests on the revoked key");
  }

  @Test
  void aBadKeyFileIsRefusedWithItsLine() {
    assertThatThrownBy(() -> TrustedKeys.parse(KEY.verifierKey() + "\nmerged 12"))
        .hasMessageStartingWith("Line 2: This is not the hash");
    assertThatThrownBy(() -> TrustedKeys.parse("# nothing\n"))
        .hasMessageContaining("no verifier key");
  }

  @Property(seed = "1", tries = 200)
  void arbitraryTextIsNoKeyFile(@ForAll String text) {
    assertThatThrownBy(() -> TrustedKeys.parse(text)).isInstanceOf(Refusal.class);
  }

  private static TrustedKeys saved(TrustedKeys keys) {
    return TrustedKeys.parse("\uFEFF# payments\r\n" + String.join("\r\n\r\n", keys.lines()));
  }

  private static TrustedKeys only(SigningKey key) {
    return TrustedKeys.of(key.verifierKey());
  }

  private static SigningKey newKey() {
    return SigningKey.generate(KEY.verifierKey().name());
  }

  private static Verification verify(SampleLedger ledger, TrustedKeys keys) {
    return EvidenceVerifier.verify(ledger.evidence().getBytes(UTF_8), keys);
  }
}
