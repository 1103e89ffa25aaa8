package org.countersign.core.signature;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HexFormat;

/** C2SP signed notes: a text, an empty line, and one line for each signature. */
public final class SignedNote {
  private static final String DASH = "\u2014";
  private static final int MAX_SIGNATURES = 100;

  private SignedNote() {}

  public static String sign(String text, SigningKey key) {
    if (!text.endsWith("\n") || !isPlain(text)) {
      throw new IllegalArgumentException("A note is lines of text, each with its line feed.");
    }
    VerifierKey signer = key.verifierKey();
    byte[] signature =
        org.bouncycastle.util.Arrays.concatenate(
            HexFormat.of().parseHex(signer.id()), key.sign(text.getBytes(UTF_8)));
    return text
        + "\n"
        + String.join(" ", DASH, signer.name(), StrictBase64.encode(signature))
        + "\n";
  }

  /**
   * The text of a note that this key signed. Signatures of other keys, such as a witness's, are
   * passed over. {@code what} starts the sentence that names a fault.
   */
  public static String open(String note, VerifierKey key, String what) {
    int split = note.lastIndexOf("\n\n");
    if (split < 0 || split + 2 == note.length() || !note.endsWith("\n") || !isPlain(note)) {
      throw new Unverifiable(what + " is not a signed note.");
    }
    String text = note.substring(0, split + 1);
    String[] lines = note.substring(split + 2, note.length() - 1).split("\n", MAX_SIGNATURES + 1);
    if (lines.length > MAX_SIGNATURES) {
      throw new Unverifiable(what + " has more than " + MAX_SIGNATURES + " signatures.");
    }
    boolean signed = false;
    for (String line : lines) {
      String[] words = line.split(" ", 3);
      if (words.length != 3
          || !words[0].equals(DASH)
          || !VerifierKey.NAME.matcher(words[1]).matches()) {
        throw new Unverifiable(what + " has a damaged signature line.");
      }
      byte[] bytes = StrictBase64.decode(words[2], what + "'s signature");
      if (bytes.length <= VerifierKey.ID_BYTES) {
        throw new Unverifiable(what + " has a damaged signature line.");
      }
      String id = HexFormat.of().formatHex(bytes, 0, VerifierKey.ID_BYTES);
      if (words[1].equals(key.name()) && id.equals(key.id())) {
        byte[] signature = Arrays.copyOfRange(bytes, VerifierKey.ID_BYTES, bytes.length);
        if (!key.verifies(text.getBytes(UTF_8), signature)) {
          throw new Unverifiable(what + " does not match its signature.");
        }
        signed = true;
      }
    }
    if (!signed) {
      throw new Unverifiable(what + " is not signed by this key.");
    }
    return text;
  }

  private static boolean isPlain(String text) {
    return text.codePoints()
        .noneMatch(c -> (c < ' ' && c != '\n') || Character.getType(c) == Character.SURROGATE);
  }
}
