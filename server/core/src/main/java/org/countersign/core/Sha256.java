package org.countersign.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** SHA-256, which every digest in the product uses. */
public final class Sha256 {
  private Sha256() {}

  /** The hash of the parts, joined. */
  public static byte[] of(byte[]... parts) {
    MessageDigest digest = running();
    for (byte[] part : parts) {
      digest.update(part);
    }
    return digest.digest();
  }

  /** For bytes that pass by. */
  public static MessageDigest running() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JDK has SHA-256.", e);
    }
  }

  public static String hex(byte[] bytes) {
    return HexFormat.of().formatHex(of(bytes));
  }

  public static String hex(String text) {
    return hex(text.getBytes(UTF_8));
  }
}
