package org.countersign.core.age;

import java.security.SecureRandom;
import java.util.List;
import org.bouncycastle.crypto.params.X25519PrivateKeyParameters;

/** The secret key that opens what was encrypted to its recipient. */
public final class AgeIdentity {
  private static final KeyText SPELLING = new KeyText("AGE-SECRET-KEY-");
  private static final SecureRandom RANDOM = new SecureRandom();

  private final X25519PrivateKeyParameters key;

  private AgeIdentity(X25519PrivateKeyParameters key) {
    this.key = key;
  }

  public static AgeIdentity generate() {
    return new AgeIdentity(new X25519PrivateKeyParameters(RANDOM));
  }

  public static AgeIdentity fromSeed(byte[] seed) {
    return new AgeIdentity(new X25519PrivateKeyParameters(seed));
  }

  /** Those in a file as {@code age-keygen} writes it. Other lines are passed over. */
  public static List<AgeIdentity> allIn(String text) {
    return text.lines()
        .flatMap(line -> SPELLING.read(line.strip()).stream())
        .map(AgeIdentity::fromSeed)
        .toList();
  }

  /** The 32 secret bytes. */
  public byte[] seed() {
    return key.getEncoded();
  }

  /** The secret as {@code age-keygen} writes it. */
  public String secretText() {
    return SPELLING.write(seed());
  }

  public AgeRecipient recipient() {
    return AgeRecipient.of(key.generatePublicKey().getEncoded());
  }
}
