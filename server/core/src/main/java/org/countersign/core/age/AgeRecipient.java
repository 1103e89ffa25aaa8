package org.countersign.core.age;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import org.bouncycastle.math.ec.rfc7748.X25519;
import org.countersign.core.Refusal;

/** The public key to which a file is encrypted, as {@code age-keygen -y} prints it. */
public record AgeRecipient(@JsonValue String text) {
  private static final KeyText SPELLING = new KeyText("age");

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public AgeRecipient {
    if (SPELLING.read(text).filter(AgeRecipient::keepsASecret).isEmpty()) {
      throw Refusal.badInput(
          "bad-age-recipient",
          "This is not an age recipient, or a character of it is wrong.",
          "Use the whole line that begins with age1.");
    }
  }

  public static AgeRecipient parse(String text) {
    return new AgeRecipient(text.strip());
  }

  static AgeRecipient of(byte[] point) {
    return new AgeRecipient(SPELLING.write(point));
  }

  /** With a point of small order, every secret agrees on zero. */
  private static boolean keepsASecret(byte[] point) {
    byte[] any = new byte[X25519.SCALAR_SIZE];
    return X25519.calculateAgreement(any, 0, point, 0, new byte[X25519.POINT_SIZE], 0);
  }

  @Override
  public String toString() {
    return text;
  }
}
