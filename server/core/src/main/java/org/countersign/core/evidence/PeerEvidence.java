package org.countersign.core.evidence;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.handoff.Handed;
import org.countersign.core.ledger.Entry;
import org.countersign.core.ledger.SaltedDigest;
import org.countersign.core.ledger.TrustedKeys;
import org.countersign.core.signature.VerifierKey;
import org.countersign.core.text.TextFile;

/** Evidence that a peer has returned, verified and found to be about one brief and one commit. */
public record PeerEvidence(Handed.Given given, Verification verification) {
  /** The brief as it was sent. */
  public record Asked(String envelope, String text) {}

  /**
   * Refuses unless the peer's task had exactly this brief, and a person there approved exactly this
   * commit.
   *
   * @param keys those of the peer's cards, the newest first
   * @param salt opens the digest of the brief in the peer's ledger
   */
  public static PeerEvidence check(
      byte[] evidence, List<VerifierKey> keys, Asked brief, byte[] salt, CommitId commit) {
    VerifierKey key = keys.getFirst();
    Verification verification =
        EvidenceVerifier.verify(
            evidence,
            TrustedKeys.ofAll(
                keys.stream().filter(each -> each.name().equals(key.name())).toList()));
    if (!verification.valid()) {
      throw refusal(
          "evidence-invalid",
          "The peer's evidence does not verify with the ledger key of its card."
              + " "
              + String.join(" ", verification.problems()));
    }
    Merge merge =
        Merge.in(
            EvidenceVerifier.entriesOf(evidence).stream()
                .filter(entry -> !EvidenceVerifier.isAuthority(entry))
                .toList());
    Entry submitted = merge.chain().getFirst();
    if (Handed.in(submitted)
            .filter(from -> from.isForeign() && brief.envelope().equals(from.envelope()))
            .isEmpty()
        || !SaltedDigest.matches(
            Acts.text(submitted, "brief"),
            salt,
            TextFile.normalise(brief.text()).getBytes(UTF_8))) {
      throw refusal("evidence-other-brief", "The peer's evidence is about another brief.");
    }
    if (!Acts.text(merge.authorised(), "head").equals(commit.hex())) {
      throw refusal(
          "evidence-other-commit",
          "The peer's evidence is about another commit than the one in its bundle.");
    }
    // The name goes into the team's own ledger for ever, and nobody has read or scanned it.
    String task = Acts.text(submitted, "task");
    if (!task.matches("T-[0-9]{1,10}")) {
      throw refusal("evidence-invalid", "The peer's evidence names its task as no server does.");
    }
    return new PeerEvidence(
        new Handed.Given(commit, key.name(), task, Sha256.hex(evidence)), verification);
  }

  private static Refusal refusal(String code, String reason) {
    return Refusal.refused(code, reason, "Decline the result, and tell the peer.");
  }
}
