package org.countersign.core.age;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import org.countersign.core.Refusal;

/** The public key to which a file is encrypted, as {@code age-keygen -y} prints it. */
public record AgeRecipient(@JsonValue String text) {
  private static final String PREFIX = "age";

  // Every secret gives the same answer to whether a point has small order.
  private static final AgeIdentity PROBE = AgeIdentity.fromSeed(new byte[32]);

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public AgeRecipient {
    if (Bech32.decode(PREFIX, text).flatMap(PROBE::agree).isEmpty()) {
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
    return new AgeRecipient(Bech32.encode(PREFIX, point));
  }

  byte[] point() {
    return Bech32.decode(PREFIX, text).orElseThrow();
  }

  @Override
  public String toString() {
    return text;
  }
}
