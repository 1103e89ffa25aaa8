package org.countersign.core.signature;

import java.security.SecureRandom;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;
import org.bouncycastle.crypto.signers.Ed25519Signer;

/** A named Ed25519 private key. */
public final class SigningKey {
  private static final SecureRandom RANDOM = new SecureRandom();

  private final Ed25519PrivateKeyParameters key;
  private final VerifierKey verifierKey;

  private SigningKey(String name, Ed25519PrivateKeyParameters key) {
    this.key = key;
    this.verifierKey = new VerifierKey(name, key.generatePublicKey());
  }

  public static SigningKey generate(String name) {
    return new SigningKey(name, new Ed25519PrivateKeyParameters(RANDOM));
  }

  public static SigningKey fromSeed(String name, byte[] seed) {
    return new SigningKey(name, new Ed25519PrivateKeyParameters(seed));
  }

  /** The 32 secret bytes. */
  public byte[] seed() {
    return key.getEncoded();
  }

  public VerifierKey verifierKey() {
    return verifierKey;
  }

  /** Plain Ed25519. The caller's format must keep its messages apart from every other format's. */
  public byte[] sign(byte[] message) {
    Ed25519Signer signer = new Ed25519Signer();
    signer.init(true, key);
    signer.update(message, 0, message.length);
    return signer.generateSignature();
  }
}
