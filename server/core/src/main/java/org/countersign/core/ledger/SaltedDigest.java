package org.countersign.core.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.SecureRandom;
import java.util.HexFormat;
import org.countersign.core.Sha256;

/** Stands for a text in an entry. Once text and salt are erased, the text cannot be guessed. */
public final class SaltedDigest {
  private static final int SALT_BYTES = 32;
  private static final byte[] LABEL = "countersign-text/1\0".getBytes(UTF_8);
  private static final SecureRandom RANDOM = new SecureRandom();

  private SaltedDigest() {}

  public static byte[] newSalt() {
    byte[] salt = new byte[SALT_BYTES];
    RANDOM.nextBytes(salt);
    return salt;
  }

  public static String of(byte[] salt, byte[] text) {
    return HexFormat.of().formatHex(Sha256.of(LABEL, salt, text));
  }

  /** A salt of another length is refused: it could take the start of the text for itself. */
  public static boolean matches(String digest, byte[] salt, byte[] text) {
    return salt.length == SALT_BYTES && of(salt, text).equals(digest);
  }
}
