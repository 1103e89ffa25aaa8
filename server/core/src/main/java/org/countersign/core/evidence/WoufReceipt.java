package org.countersign.core.evidence;

import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import org.countersign.core.CommitId;
import org.countersign.core.ledger.CanonicalJson;
import org.countersign.core.signature.AllowedSigners;
import org.countersign.core.signature.SshKey;
import org.countersign.core.signature.SshSignature;
import org.countersign.core.signature.StrictJson;
import org.countersign.core.signature.Unverifiable;

/** WOUF's signed record of one landed change, whose signature, gate and reviews hold. */
record WoufReceipt(
    String team,
    String task,
    CommitId landed,
    String parent,
    String tree,
    CommitId base,
    boolean fastForward) {
  static final int MAX_BYTES = 64 << 10;

  private static final String SCHEMA = "wouf.receipt.v1";
  private static final String NAMESPACE = "wouf-receipt-v1";

  static WoufReceipt open(String text, AllowedSigners signers) {
    StrictJson file = StrictJson.parse(text, "The receipt");
    StrictJson receipt = file.object("receipt");
    if (!receipt.text("schema").equals(SCHEMA)) {
      throw new Unverifiable("The receipt's schema is not " + SCHEMA + ".");
    }
    try {
      requireSigned(receipt, file.text("sig"), signers);
      StrictJson change = receipt.object("change");
      requirePassed(receipt, change);
      return new WoufReceipt(
          receipt.text("team"),
          receipt.text("task"),
          new CommitId(change.text("landed")),
          change.text("landed_parent"),
          change.text("tree"),
          new CommitId(change.text("base")),
          change.text("merge").equals("fast-forward")
              && change.text("reviewed").equals(change.text("landed")));
    } catch (IllegalArgumentException | DateTimeParseException e) {
      throw new Unverifiable("The receipt holds a value that its format does not allow.", e);
    }
  }

  /** As in WOUF, a key's period is held against the time that the receipt gives. */
  private static void requireSigned(StrictJson receipt, String signature, AllowedSigners signers) {
    SshKey key = SshSignature.signer(signature, CanonicalJson.bytes(receipt.node()), NAMESPACE);
    String time = receipt.node().hasNonNull("resigned_at") ? "resigned_at" : "signed_at";
    if (!signers
        .keys(receipt.text("team"), NAMESPACE, Instant.parse(receipt.text(time)))
        .contains(key)) {
      throw new Unverifiable(
          "The signers file does not let the receipt's key sign receipts for %s at %s."
              .formatted(receipt.text("team"), receipt.text(time)));
    }
  }

  private static void requirePassed(StrictJson receipt, StrictJson change) {
    String reviewed = change.text("reviewed");
    StrictJson gate = receipt.object("gate");
    if (!gate.text("state").equals("green") || !gate.text("head").equals(reviewed)) {
      throw new Unverifiable("The receipt records no green gate on the reviewed commit.");
    }
    StrictJson reviews = receipt.object("reviews");
    long approvals =
        reviews.objects("rounds").stream()
            .filter(round -> round.node().path("counts").booleanValue(false))
            .filter(round -> round.text("verdict").equals("approve"))
            .filter(round -> round.text("head").equals(reviewed))
            .count();
    if (approvals < reviews.count("required")) {
      throw new Unverifiable("The receipt records fewer approving reviews than it requires.");
    }
  }

  /** The commits that it covers, given that it is the note of this one. */
  List<CommitId> covers(NotedHistory.Commit commit, NotedHistory history) {
    if (!landed.equals(commit.id())) {
      throw new Unverifiable("Its receipt is for another commit, %s.".formatted(landed));
    }
    if (!tree.equals(commit.tree())
        || commit.parents().isEmpty()
        || !parent.equals(commit.parents().getFirst().hex())) {
      throw new Unverifiable("Its receipt gives it another tree or parent than it has.");
    }
    List<CommitId> reviewed = fastForward ? history.between(base, landed) : List.of();
    return reviewed.isEmpty() ? List.of(landed) : reviewed;
  }
}
