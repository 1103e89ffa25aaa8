package org.countersign.core.witness;

import java.util.LinkedHashMap;
import java.util.Map;
import org.countersign.core.Json;
import org.countersign.core.Named;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.ledger.Hash;
import org.countersign.core.signature.StrictJson;
import org.countersign.core.signature.Unverifiable;

/** Two checkpoints of one ledger that do not fit: the one that a witness held, and an offer. */
public record Fork(SignedHead held, Offer offer) {
  public static final int MAX_BYTES = 64 << 10;
  private static final String FORMAT = "countersign-fork/1";

  /** How the offered checkpoint fails. */
  public enum Cause implements Named {
    OTHER_ROOT,
    FAILED_PROOF,
    GONE_BACK
  }

  public Fork {
    if (!held.origin().equals(offer.head().origin())) {
      throw new Unverifiable("The two checkpoints are those of different ledgers.");
    }
  }

  /** Reads what {@link #text} wrote, and checks no signature. */
  public static Fork parse(String text) {
    return read(StrictJson.parse(text, "The fork's file"));
  }

  public static Fork read(StrictJson json) {
    if (!json.text("format").equals(FORMAT)) {
      throw new Unverifiable("This is not the file of a fork: its format is not " + FORMAT + ".");
    }
    SignedHead held = new SignedHead(json.text("held"));
    return new Fork(
        held,
        Offer.read(
            json.text("offered"),
            held.size(),
            json.node().has("old_root") ? json.text("old_root") : null,
            json.texts("proof")));
  }

  public Cause cause() {
    if (offer.head().size() == held.size()) {
      return Cause.OTHER_ROOT;
    }
    return offer.head().size() < held.size() ? Cause.GONE_BACK : Cause.FAILED_PROOF;
  }

  /** The members of its file. */
  public Map<String, Object> members() {
    Map<String, Object> members = new LinkedHashMap<>();
    members.put("format", FORMAT);
    members.put("held", held.note());
    members.put("offered", offer.head().note());
    if (offer.oldRoot() != null) {
      members.put("old_root", offer.oldRoot().base64());
    }
    members.put("proof", offer.proof().stream().map(Hash::base64).toList());
    return members;
  }

  public String text() {
    return Json.MAPPER.valueToTree(members()).toPrettyString() + "\n";
  }

  /**
   * Whether no honest ledger can have signed both. A proof that merely fails does not show that,
   * since anybody can make one up.
   */
  public boolean isConclusive() {
    Checkpoint old = held.checkpoint();
    Hash oldRoot = offer.oldRoot();
    return switch (cause()) {
      case OTHER_ROOT -> !offer.head().checkpoint().equals(old);
      case GONE_BACK -> offer.head().follows(old);
      case FAILED_PROOF ->
          oldRoot != null && !oldRoot.equals(old.root()) && offer.startsWith(oldRoot);
    };
  }

  public String sentence() {
    long offered = offer.head().size();
    return switch (cause()) {
      case OTHER_ROOT ->
          "The ledger has two different checkpoints of %d entries.".formatted(offered);
      case GONE_BACK ->
          "The ledger has gone back from %d entries to %d.".formatted(held.size(), offered);
      case FAILED_PROOF ->
          "The checkpoint of %d entries does not extend the one of %d."
              .formatted(offered, held.size());
    };
  }
}
