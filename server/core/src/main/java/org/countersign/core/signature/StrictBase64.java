package org.countersign.core.signature;

import java.util.Base64;

/** Standard, padded base64 in which each value has one spelling. */
public final class StrictBase64 {
  private StrictBase64() {}

  public static String encode(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }

  /** Decodes the text. {@code what} starts the sentence that says when it cannot. */
  public static byte[] decode(String text, String what) {
    try {
      byte[] bytes = Base64.getDecoder().decode(text);
      // The JDK ignores spare bits and missing padding, so a changed character could go unseen.
      if (encode(bytes).equals(text)) {
        return bytes;
      }
    } catch (IllegalArgumentException e) {
      throw new Unverifiable(what + " is not standard base64.", e);
    }
    throw new Unverifiable(what + " is not standard base64.");
  }
}
