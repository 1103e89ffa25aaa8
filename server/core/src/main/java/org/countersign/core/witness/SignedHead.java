package org.countersign.core.witness;

import java.util.List;
import java.util.regex.Pattern;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.signature.SignedNote;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.Unverifiable;
import org.countersign.core.signature.VerifierKey;

/**
 * A checkpoint as peers exchange it. It has room for no free text, since an alarm puts it on the
 * ledger unscanned. Making one checks no signature.
 *
 * @param note with the ledger's signature and no other
 */
public record SignedHead(String note) {
  private static final String HASH = "[A-Za-z0-9+/]{43}=";
  private static final Pattern SHAPE =
      Pattern.compile(
          "([!-~]{1,255})\n[1-9][0-9]{0,17}\n%s\n(?:after [1-9][0-9]{0,17} %s\n)?\n\u2014 \\1 [A-Za-z0-9+/]{91}=\n"
              .formatted(HASH, HASH));
  private static final Pattern WITNESS_LINE =
      Pattern.compile("\u2014 \\S{1,255} [A-Za-z0-9+/]{102}==\n");

  public SignedHead {
    if (!SHAPE.matcher(note).matches()) {
      throw new Unverifiable("The checkpoint is not an origin, a size, a root and one signature.");
    }
    var _ = Checkpoint.claimedBy(note);
  }

  /** Of a note whose last line is a witness's, and nothing more: evidence carries it as it is. */
  public static SignedHead under(String cosigned) {
    int last = cosigned.lastIndexOf('\n', cosigned.length() - 2) + 1;
    if (!WITNESS_LINE.matcher(cosigned.substring(last)).matches()) {
      throw new Unverifiable("The checkpoint is not cosigned by a known key of the witness.");
    }
    return new SignedHead(cosigned.substring(0, last));
  }

  /**
   * The head of a ledger that has been shown a larger one of its own. A smaller checkpoint alone
   * may just be late, so an extension line says which came first.
   */
  static SignedHead after(Checkpoint larger, Checkpoint head, SigningKey key) {
    return new SignedHead(
        SignedNote.sign(
            String.join(
                "\n",
                key.verifierKey().name(),
                Long.toString(head.size()),
                head.root().base64(),
                afterLine(larger)),
            key));
  }

  public String origin() {
    return note.substring(0, note.indexOf('\n'));
  }

  public Checkpoint checkpoint() {
    return Checkpoint.claimedBy(note);
  }

  public long size() {
    return checkpoint().size();
  }

  public boolean isSignedBy(List<VerifierKey> keys) {
    return keys.stream().anyMatch(this::opensWith);
  }

  public void requireSignedBy(List<VerifierKey> keys) {
    if (!isSignedBy(keys)) {
      throw new Unverifiable(
          "The checkpoint of %d entries is not signed by a known key of the ledger."
              .formatted(size()));
    }
  }

  boolean follows(Checkpoint earlier) {
    return note.contains("\n" + afterLine(earlier));
  }

  private boolean opensWith(VerifierKey key) {
    try {
      Checkpoint.open(note, key);
      return true;
    } catch (Unverifiable e) {
      return false;
    }
  }

  private static String afterLine(Checkpoint earlier) {
    return "after " + earlier.size() + " " + earlier.root().base64() + "\n";
  }
}
