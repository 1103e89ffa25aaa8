package org.countersign.core.ledger;

import java.util.Arrays;
import java.util.HexFormat;
import org.countersign.core.Sha256;
import org.countersign.core.signature.StrictBase64;
import org.countersign.core.signature.Unverifiable;
import org.jspecify.annotations.Nullable;

/** The hash of a leaf or a node of an RFC 6962 tree. */
public final class Hash {
  public static final int BYTES = 32;
  static final Hash EMPTY_TREE = new Hash(Sha256.of());
  private static final byte[] LEAF = {0};
  private static final byte[] NODE = {1};

  private final byte[] bytes;

  private Hash(byte[] bytes) {
    this.bytes = bytes;
  }

  public static Hash ofLeaf(byte[] entry) {
    return new Hash(Sha256.of(LEAF, entry));
  }

  static Hash ofNode(Hash left, Hash right) {
    return new Hash(Sha256.of(NODE, left.bytes, right.bytes));
  }

  /** A hash that was stored or sent. {@code what} starts the sentence that names a fault. */
  public static Hash read(byte[] bytes, String what) {
    if (bytes.length != BYTES) {
      throw new Unverifiable(what + " is not a SHA-256 hash.");
    }
    return new Hash(bytes.clone());
  }

  public static Hash readBase64(String text, String what) {
    return read(StrictBase64.decode(text, what), what);
  }

  public byte[] bytes() {
    return bytes.clone();
  }

  public String hex() {
    return HexFormat.of().formatHex(bytes);
  }

  public String base64() {
    return StrictBase64.encode(bytes);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Hash that && Arrays.equals(bytes, that.bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }

  @Override
  public String toString() {
    return hex();
  }
}
