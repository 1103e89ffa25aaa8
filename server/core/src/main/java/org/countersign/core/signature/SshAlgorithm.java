package org.countersign.core.signature;

import java.math.BigInteger;
import org.bouncycastle.crypto.CipherParameters;
import org.bouncycastle.crypto.Digest;
import org.bouncycastle.crypto.Signer;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.digests.SHA384Digest;
import org.bouncycastle.crypto.digests.SHA512Digest;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.crypto.params.ECDomainParameters;
import org.bouncycastle.crypto.params.ECPublicKeyParameters;
import org.bouncycastle.crypto.params.Ed25519PublicKeyParameters;
import org.bouncycastle.crypto.params.RSAKeyParameters;
import org.bouncycastle.crypto.signers.ECDSASigner;
import org.bouncycastle.crypto.signers.Ed25519Signer;
import org.bouncycastle.crypto.signers.RSADigestSigner;
import org.bouncycastle.math.ec.rfc8032.Ed25519;

/** The mathematics of one SSH public key. */
sealed interface SshAlgorithm {
  /** Whether a key of this type makes signatures of that scheme. */
  default boolean makes(String keyType, String scheme) {
    return keyType.equals(scheme);
  }

  boolean verifies(String scheme, byte[] signed, byte[] signature);

  record Edwards(Ed25519PublicKeyParameters key) implements SshAlgorithm {
    static Edwards read(SshWire wire) {
      byte[] point = wire.field();
      // For a point of small order, anybody can sign.
      wire.require(
          point.length == Ed25519.PUBLIC_KEY_SIZE && Ed25519.validatePublicKeyFull(point, 0));
      return new Edwards(new Ed25519PublicKeyParameters(point));
    }

    @Override
    public boolean verifies(String scheme, byte[] signed, byte[] signature) {
      return accepts(new Ed25519Signer(), key, signed, signature);
    }
  }

  record Ecdsa(int bits, ECPublicKeyParameters key) implements SshAlgorithm {
    private static final byte UNCOMPRESSED = 4;

    static Ecdsa read(SshWire wire, int bits) {
      wire.require(wire.text().equals("nistp" + bits));
      byte[] point = wire.field();
      wire.require(point.length > 0 && point[0] == UNCOMPRESSED);
      ECDomainParameters curve =
          new ECDomainParameters(CustomNamedCurves.getByName("secp" + bits + "r1"));
      try {
        return new Ecdsa(
            bits, new ECPublicKeyParameters(curve.getCurve().decodePoint(point), curve));
      } catch (IllegalArgumentException _) {
        throw wire.damaged();
      }
    }

    @Override
    public boolean verifies(String scheme, byte[] signed, byte[] signature) {
      SshWire wire = new SshWire(signature, SshSignature.WHAT);
      BigInteger r = wire.positiveNumber();
      BigInteger s = wire.positiveNumber();
      wire.end();
      Digest digest =
          switch (bits) {
            case 256 -> new SHA256Digest();
            case 384 -> new SHA384Digest();
            default -> new SHA512Digest();
          };
      ECDSASigner verifier = new ECDSASigner();
      verifier.init(false, key);
      return verifier.verifySignature(SshSignature.hash(digest, signed), r, s);
    }
  }

  record Rsa(RSAKeyParameters key) implements SshAlgorithm {
    private static final int FEWEST_BITS = 2048;
    private static final int MOST_BITS = 16_384;

    static Rsa read(SshWire wire) {
      BigInteger exponent = wire.positiveNumber();
      BigInteger modulus = wire.positiveNumber();
      if (modulus.bitLength() < FEWEST_BITS || modulus.bitLength() > MOST_BITS) {
        throw new Unverifiable(
            "The ssh-rsa key has %d bits, and must have %d to %d."
                .formatted(modulus.bitLength(), FEWEST_BITS, MOST_BITS));
      }
      // With an exponent of 1 anybody can sign, and a huge one makes each check slow.
      wire.require(exponent.bitLength() > 1 && exponent.bitLength() <= Long.SIZE);
      try {
        return new Rsa(new RSAKeyParameters(false, modulus, exponent));
      } catch (IllegalArgumentException _) {
        throw wire.damaged();
      }
    }

    /** Not ssh-rsa, which as a scheme means SHA-1. */
    @Override
    public boolean makes(String keyType, String scheme) {
      return scheme.equals("rsa-sha2-256") || scheme.equals("rsa-sha2-512");
    }

    @Override
    public boolean verifies(String scheme, byte[] signed, byte[] signature) {
      Digest digest = scheme.equals("rsa-sha2-256") ? new SHA256Digest() : new SHA512Digest();
      return accepts(new RSADigestSigner(digest), key, signed, signature);
    }
  }

  private static boolean accepts(
      Signer verifier, CipherParameters key, byte[] signed, byte[] signature) {
    verifier.init(false, key);
    verifier.update(signed, 0, signed.length);
    return verifier.verifySignature(signature);
  }
}
