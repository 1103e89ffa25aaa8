package org.countersign.core.signature;

import java.security.SecureRandom;
import java.util.function.UnaryOperator;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;
import org.bouncycastle.math.ec.rfc8032.Ed25519;
import org.jspecify.annotations.Nullable;

/** A named Ed25519 private key, or the means to sign with one that is held elsewhere. */
public final class SigningKey {
  private static final SecureRandom RANDOM = new SecureRandom();

  private final VerifierKey verifierKey;
  private final UnaryOperator<byte[]> signer;
  private final @Nullable Ed25519PrivateKeyParameters key;

  private SigningKey(
      VerifierKey verifierKey,
      UnaryOperator<byte[]> signer,
      @Nullable Ed25519PrivateKeyParameters key) {
    this.verifierKey = verifierKey;
    this.signer = signer;
    this.key = key;
  }

  public static SigningKey generate(String name) {
    return of(name, new Ed25519PrivateKeyParameters(RANDOM));
  }

  public static SigningKey fromSeed(String name, byte[] seed) {
    return of(name, new Ed25519PrivateKeyParameters(seed));
  }

  /** A key that signs through {@code signer}, and has no seed to give. */
  public static SigningKey heldElsewhere(VerifierKey verifierKey, UnaryOperator<byte[]> signer) {
    return new SigningKey(verifierKey, signer, null);
  }

  /** The 32 secret bytes. */
  public byte[] seed() {
    if (key == null) {
      throw new IllegalStateException("This key is held elsewhere.");
    }
    return key.getEncoded();
  }

  public VerifierKey verifierKey() {
    return verifierKey;
  }

  /** Plain Ed25519. The caller's format must keep its messages apart from every other format's. */
  public byte[] sign(byte[] message) {
    return signer.apply(message);
  }

  private static SigningKey of(String name, Ed25519PrivateKeyParameters key) {
    return new SigningKey(
        new VerifierKey(name, key.generatePublicKey()),
        message -> {
          byte[] signature = new byte[Ed25519.SIGNATURE_SIZE];
          key.sign(Ed25519.Algorithm.Ed25519, null, message, 0, message.length, signature, 0);
          return signature;
        },
        key);
  }
}
