package org.countersign.core.age;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.countersign.core.age.AgeHeader.decode;
import static org.countersign.core.age.AgeHeader.encode;
import static org.countersign.core.age.AgeHeader.require;

import java.io.ByteArrayOutputStream;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import org.bouncycastle.crypto.InvalidCipherTextException;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.generators.HKDFBytesGenerator;
import org.bouncycastle.crypto.macs.HMac;
import org.bouncycastle.crypto.modes.ChaCha20Poly1305;
import org.bouncycastle.crypto.params.HKDFParameters;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.crypto.params.ParametersWithIV;
import org.bouncycastle.util.Arrays;
import org.bouncycastle.util.Pack;
import org.countersign.core.age.AgeHeader.Stanza;
import org.countersign.core.signature.Unverifiable;

/** Encrypts and decrypts binary age files. Anybody can encrypt, so a file proves no sender. */
public final class Age {
  private static final String X25519 = "X25519";
  private static final int KEY = 32;
  private static final int FILE_KEY = 16;
  private static final int SALT = 16;
  private static final int NONCE = 12;
  private static final int TAG = 16;
  private static final int CHUNK = 64 << 10;
  private static final SecureRandom RANDOM = new SecureRandom();

  private Age() {}

  public static byte[] encrypt(byte[] plain, AgeRecipient recipient) {
    byte[] fileKey = random(FILE_KEY);
    String header = AgeHeader.covering(wrap(fileKey, recipient));
    byte[] salt = random(SALT);
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    file.writeBytes((header + " " + encode(mac(fileKey, header)) + "\n").getBytes(US_ASCII));
    file.writeBytes(salt);
    byte[] key = derive(fileKey, salt, "payload");
    int chunks = Math.max(1, Math.ceilDiv(plain.length, CHUNK));
    for (int i = 0; i < chunks; i++) {
      byte[] nonce = nonce(i, i == chunks - 1);
      file.writeBytes(cipher(true, key, nonce, slice(plain, i * CHUNK, CHUNK)).orElseThrow());
    }
    return file.toByteArray();
  }

  /**
   * The whole plain text, or nothing of it.
   *
   * @throws Unverifiable if the file is damaged, or for none of these identities
   */
  public static byte[] decrypt(byte[] file, List<AgeIdentity> identities) {
    AgeHeader header = AgeHeader.read(file);
    byte[] fileKey = fileKey(header, identities);
    require(Arrays.constantTimeAreEqual(decode(header.mac()), mac(fileKey, header.covered())));
    int start = header.length() + SALT;
    require(file.length >= start + TAG);
    byte[] key = derive(fileKey, slice(file, header.length(), SALT), "payload");
    ByteArrayOutputStream plain = new ByteArrayOutputStream();
    int chunks = Math.ceilDiv(file.length - start, CHUNK + TAG);
    for (int i = 0; i < chunks; i++) {
      byte[] chunk = slice(file, start + i * (CHUNK + TAG), CHUNK + TAG);
      require(i == 0 || chunk.length > TAG);
      plain.writeBytes(
          cipher(false, key, nonce(i, i == chunks - 1), chunk).orElseThrow(AgeHeader::damaged));
    }
    return plain.toByteArray();
  }

  private static Stanza wrap(byte[] fileKey, AgeRecipient recipient) {
    AgeIdentity once = AgeIdentity.generate();
    byte[] key =
        wrappingKey(once.agree(recipient.point()).orElseThrow(), once.point(), recipient.point());
    return new Stanza(
        List.of(X25519, encode(once.point())),
        encode(cipher(true, key, new byte[NONCE], fileKey).orElseThrow()));
  }

  private static byte[] fileKey(AgeHeader header, List<AgeIdentity> identities) {
    // The format lets a passphrase stand only alone.
    require(header.stanzas().stream().noneMatch(s -> s.arguments().getFirst().equals("scrypt")));
    return header.stanzas().stream()
        .filter(stanza -> stanza.arguments().getFirst().equals(X25519))
        .flatMap(stanza -> identities.stream().flatMap(own -> unwrap(stanza, own).stream()))
        .findFirst()
        .orElseThrow(() -> new Unverifiable("The text is encrypted to another key."));
  }

  private static Optional<byte[]> unwrap(Stanza stanza, AgeIdentity identity) {
    require(stanza.arguments().size() == 2);
    byte[] share = decode(stanza.arguments().getLast());
    byte[] wrapped = decode(stanza.body());
    require(share.length == KEY && wrapped.length == FILE_KEY + TAG);
    byte[] shared = identity.agree(share).orElseThrow(AgeHeader::damaged);
    return cipher(false, wrappingKey(shared, share, identity.point()), new byte[NONCE], wrapped);
  }

  private static byte[] wrappingKey(byte[] shared, byte[] share, byte[] recipient) {
    return derive(shared, Arrays.concatenate(share, recipient), "age-encryption.org/v1/X25519");
  }

  private static byte[] mac(byte[] fileKey, String header) {
    HMac hmac = new HMac(new SHA256Digest());
    hmac.init(new KeyParameter(derive(fileKey, new byte[0], "header")));
    hmac.update(header.getBytes(US_ASCII), 0, header.length());
    byte[] mac = new byte[KEY];
    hmac.doFinal(mac, 0);
    return mac;
  }

  private static byte[] derive(byte[] secret, byte[] salt, String label) {
    HKDFBytesGenerator hkdf = new HKDFBytesGenerator(new SHA256Digest());
    hkdf.init(new HKDFParameters(secret, salt, label.getBytes(US_ASCII)));
    byte[] key = new byte[KEY];
    hkdf.generateBytes(key, 0, KEY);
    return key;
  }

  private static byte[] nonce(int chunk, boolean last) {
    byte[] nonce = new byte[NONCE];
    Pack.intToBigEndian(chunk, nonce, NONCE - 1 - Integer.BYTES);
    nonce[NONCE - 1] = (byte) (last ? 1 : 0);
    return nonce;
  }

  /** Empty if the input does not decrypt. */
  private static Optional<byte[]> cipher(boolean encrypt, byte[] key, byte[] nonce, byte[] input) {
    ChaCha20Poly1305 cipher = new ChaCha20Poly1305();
    cipher.init(encrypt, new ParametersWithIV(new KeyParameter(key), nonce));
    byte[] output = new byte[cipher.getOutputSize(input.length)];
    try {
      cipher.doFinal(output, cipher.processBytes(input, 0, input.length, output, 0));
      return Optional.of(output);
    } catch (InvalidCipherTextException _) {
      return Optional.empty();
    }
  }

  private static byte[] slice(byte[] bytes, int from, int most) {
    return Arrays.copyOfRange(bytes, from, Math.min(bytes.length, from + most));
  }

  private static byte[] random(int length) {
    byte[] bytes = new byte[length];
    RANDOM.nextBytes(bytes);
    return bytes;
  }
}
