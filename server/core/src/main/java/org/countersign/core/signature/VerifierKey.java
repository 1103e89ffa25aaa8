package org.countersign.core.signature;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.bouncycastle.crypto.params.Ed25519PublicKeyParameters;
import org.bouncycastle.crypto.signers.Ed25519Signer;
import org.bouncycastle.math.ec.rfc8032.Ed25519;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.jspecify.annotations.Nullable;

/** A named Ed25519 public key, written {@code name+id+base64} as in C2SP's signed notes. */
public final class VerifierKey {
  static final int ID_BYTES = 4;
  static final Pattern NAME = Pattern.compile("[^+\\p{Z}\\p{C}]{1,255}");
  private static final byte ED25519 = 1;

  private final String name;
  private final Ed25519PublicKeyParameters key;
  private final String id;

  VerifierKey(String name, Ed25519PublicKeyParameters key) {
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException("A key's name has 1 to 255 characters, no space or '+'.");
    }
    this.name = name;
    this.key = key;
    byte[] hash = Sha256.of((name + "\n").getBytes(UTF_8), typed(key));
    this.id = HexFormat.of().formatHex(hash, 0, ID_BYTES);
  }

  /** From the 32 bytes of RFC 8032. Throws IllegalArgumentException if they are no key. */
  public static VerifierKey of(String name, byte[] bytes) {
    return new VerifierKey(name, new Ed25519PublicKeyParameters(bytes));
  }

  /** Reads what {@link #toString} wrote, with any white space around it. */
  public static VerifierKey parse(String text) {
    String[] parts = text.replace('\uFEFF', ' ').strip().split("\\+", 3);
    if (parts.length != 3 || !NAME.matcher(parts[0]).matches()) {
      throw notAKey("it does not have the form name+id+key");
    }
    byte[] typed;
    try {
      typed = StrictBase64.decode(parts[2], "The key");
    } catch (Unverifiable e) {
      throw notAKey("its last part is not base64");
    }
    if (typed.length != 1 + Ed25519.PUBLIC_KEY_SIZE
        || typed[0] != ED25519
        || !Ed25519.validatePublicKeyFull(typed, 1)) {
      throw notAKey("its last part is no Ed25519 public key");
    }
    VerifierKey key = new VerifierKey(parts[0], new Ed25519PublicKeyParameters(typed, 1));
    if (!key.id.equalsIgnoreCase(parts[1])) {
      throw notAKey("its id does not fit its name and key");
    }
    return key;
  }

  /** For a ledger's key, the ledger's origin. */
  public String name() {
    return name;
  }

  /** Eight hex digits that tell a ledger's keys apart. They prove nothing. */
  public String id() {
    return id;
  }

  /** The 32 bytes of RFC 8032. */
  public byte[] bytes() {
    return key.getEncoded();
  }

  public boolean verifies(byte[] message, byte[] signature) {
    Ed25519Signer verifier = new Ed25519Signer();
    verifier.init(false, key);
    verifier.update(message, 0, message.length);
    return verifier.verifySignature(signature);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof VerifierKey that
        && name.equals(that.name)
        && Arrays.equals(bytes(), that.bytes());
  }

  @Override
  public int hashCode() {
    return id.hashCode();
  }

  @Override
  public String toString() {
    return name + "+" + id + "+" + StrictBase64.encode(typed(key));
  }

  private static byte[] typed(Ed25519PublicKeyParameters key) {
    byte[] typed = new byte[1 + Ed25519.PUBLIC_KEY_SIZE];
    typed[0] = ED25519;
    key.encode(typed, 1);
    return typed;
  }

  private static Refusal notAKey(String why) {
    return Refusal.badInput(
        "bad-verifier-key",
        "This is not a verifier key: " + why + ".",
        "Use the one line that `countersign ledger key --team TEAM` prints.");
  }
}
