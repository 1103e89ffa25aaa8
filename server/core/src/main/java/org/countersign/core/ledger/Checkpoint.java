package org.countersign.core.ledger;

import java.util.regex.Pattern;
import org.countersign.core.signature.SignedNote;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.Unverifiable;
import org.countersign.core.signature.VerifierKey;

/** A ledger's head, signed as a C2SP checkpoint whose origin is the name of the key. */
public record Checkpoint(long size, Hash root) {
  private static final Pattern SIZE = Pattern.compile("0|[1-9][0-9]{0,17}");

  private static final String MALFORMED =
      "The checkpoint does not hold an origin, a size and a root.";

  public String sign(SigningKey key) {
    return SignedNote.sign(
        key.verifierKey().name() + "\n" + size + "\n" + root.base64() + "\n", key);
  }

  public static Checkpoint open(String note, VerifierKey key) {
    String text = SignedNote.open(note, key, "The checkpoint");
    if (text.contains("\n\n")) {
      throw new Unverifiable(MALFORMED);
    }
    Checkpoint checkpoint = claimedBy(text);
    if (!text.startsWith(key.name() + "\n")) {
      throw new Unverifiable("The checkpoint is that of another ledger.");
    }
    return checkpoint;
  }

  /** What a note says, unchecked. Its size tells which key must have signed it. */
  public static Checkpoint claimedBy(String note) {
    String[] lines = note.split("\n", 4);
    if (lines.length < 4 || !SIZE.matcher(lines[1]).matches()) {
      throw new Unverifiable(MALFORMED);
    }
    return new Checkpoint(
        Long.parseLong(lines[1]), Hash.readBase64(lines[2], "The checkpoint's root"));
  }
}
