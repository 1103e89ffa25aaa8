package org.countersign.core.ledger;

import java.util.regex.Pattern;
import org.countersign.core.signature.SignedNote;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.Unverifiable;
import org.countersign.core.signature.VerifierKey;

/** A ledger's head, signed as a C2SP checkpoint whose origin is the name of the key. */
public record Checkpoint(long size, Hash root) {
  private static final Pattern SIZE = Pattern.compile("0|[1-9][0-9]{0,17}");

  public String sign(SigningKey key) {
    return SignedNote.sign(
        key.verifierKey().name() + "\n" + size + "\n" + root.base64() + "\n", key);
  }

  public static Checkpoint open(String note, VerifierKey key) {
    String text = SignedNote.open(note, key, "The checkpoint");
    String[] lines = text.split("\n", 4);
    if (lines.length < 4 || text.contains("\n\n") || !SIZE.matcher(lines[1]).matches()) {
      throw new Unverifiable("The checkpoint does not hold an origin, a size and a root.");
    }
    if (!lines[0].equals(key.name())) {
      throw new Unverifiable("The checkpoint is that of another ledger.");
    }
    return new Checkpoint(
        Long.parseLong(lines[1]), Hash.readBase64(lines[2], "The checkpoint's root"));
  }
}
