package org.countersign.core.age;

import java.security.SecureRandom;
import java.util.Locale;
import java.util.Optional;
import org.bouncycastle.crypto.params.X25519PrivateKeyParameters;
import org.bouncycastle.math.ec.rfc7748.X25519;
import org.countersign.core.Refusal;

/** The secret key that opens what was encrypted to its recipient. */
public final class AgeIdentity {
  private static final String PREFIX = "age-secret-key-";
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

  /** Reads what {@link #secretText} wrote. */
  public static AgeIdentity parse(String text) {
    return Bech32.decode(PREFIX, text.strip().toLowerCase(Locale.ROOT))
        .map(AgeIdentity::fromSeed)
        .orElseThrow(() ->
            Refusal.badInput(
                "bad-age-identity",
                "This is not an age identity, or a character of it is wrong.",
                "Use the file that `age-keygen` wrote."));
  }

  /** The 32 secret bytes. */
  public byte[] seed() {
    return key.getEncoded();
  }

  /** The secret as {@code age-keygen} writes it. */
  public String secretText() {
    return Bech32.encode(PREFIX, seed()).toUpperCase(Locale.ROOT);
  }

  public AgeRecipient recipient() {
    return AgeRecipient.of(point());
  }

  byte[] point() {
    return key.generatePublicKey().getEncoded();
  }

  /** The shared secret. A point of small order has none, since anybody would know it. */
  Optional<byte[]> agree(byte[] point) {
    byte[] shared = new byte[X25519.POINT_SIZE];
    return X25519.calculateAgreement(seed(), 0, point, 0, shared, 0)
        ? Optional.of(shared)
        : Optional.empty();
  }
}
