package org.countersign.core.evidence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.countersign.core.evidence.SampleLedger.HEAD;
import static org.countersign.core.evidence.SampleLedger.KEY;

import java.util.List;
import java.util.Map;
import org.countersign.core.Refusal;
import org.countersign.core.handoff.Handed;
import org.countersign.core.ledger.SaltedDigest;
import org.junit.jupiter.api.Test;

/** Evidence that verifies, and that no honest server would have signed. */
class PeerEvidenceTest {
  private static final PeerEvidence.Asked ASKED = new PeerEvidence.Asked("e1", "A brief.");

  @Test
  void aSubmissionThatNamesNoEnvelopeIsRefused() {
    assertThat(refusalOf(Map.of("peer", "alder")).code()).isEqualTo("evidence-other-brief");
  }

  @Test
  void aTaskWhoseNameIsFreeTextIsRefused() {
    assertThat(refusalOf(Map.of("peer", "alder", "envelope", ASKED.envelope())).reason())
        .contains("names its task");
  }

  private static Refusal refusalOf(Map<String, String> handed) {
    byte[] salt = new byte[32];
    String brief = SaltedDigest.of(salt, ASKED.text().getBytes(UTF_8));
    byte[] evidence =
        new SampleLedger(1, KEY.verifierKey(), Map.of(Handed.MEMBER, handed, "brief", brief))
            .work(HEAD)
            .gate(HEAD, true)
            .review(HEAD)
            .approve(HEAD)
            .merge()
            .evidence()
            .getBytes(UTF_8);
    return catchThrowableOfType(
        Refusal.class,
        () -> PeerEvidence.check(evidence, List.of(KEY.verifierKey()), ASKED, salt, HEAD));
  }
}
