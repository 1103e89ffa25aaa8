package org.countersign.core.signature;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.bouncycastle.crypto.Digest;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.digests.SHA512Digest;
import org.bouncycastle.util.Arrays;
import org.bouncycastle.util.Pack;
import org.countersign.core.text.TextFile;

/** OpenSSH's SSHSIG, as git uses it for commits and {@code ssh-keygen -Y sign} for files. */
public final class SshSignature {
  static final String WHAT = "The signature";

  private static final String BEGIN = "-----BEGIN SSH SIGNATURE-----";
  private static final String END = "-----END SSH SIGNATURE-----";
  private static final int LONGEST = 16 << 10;
  private static final int LONGEST_WITH_HINT = 1 << 20;
  private static final String BOM = "\uFEFF";
  private static final byte[] MAGIC = "SSHSIG".getBytes(US_ASCII);
  private static final int VERSION = 1;
  private static final String KEY_TYPE = "ssh-ed25519";
  private static final int COLUMNS = 70;

  private SshSignature() {}

  /** The armoured signature of a commit's bytes, which have no {@code gpgsig} header yet. */
  public static String signCommit(byte[] commit, SigningKey key) {
    return sign(commit, "git", key);
  }

  /** What {@code ssh-keygen -Y sign -n NAMESPACE} writes for these bytes. */
  public static String sign(byte[] message, String namespace, SigningKey key) {
    byte[] signature = key.sign(signed(message, namespace, "sha512"));
    byte[] blob =
        Arrays.concatenate(
            new byte[][] {
              MAGIC,
              Pack.intToBigEndian(VERSION),
              field(typed(key.verifierKey().bytes())),
              scope(namespace, "sha512"),
              field(typed(signature))
            });
    return BEGIN + "\n" + String.join("\n", lines(StrictBase64.encode(blob))) + "\n" + END + "\n";
  }

  /** The key as a forge or an {@code allowed_signers} file takes it. */
  public static String publicKeyLine(VerifierKey key) {
    return KEY_TYPE + " " + StrictBase64.encode(typed(key.bytes()));
  }

  /**
   * The key that signed exactly these bytes in this namespace. Whether that key is trusted is for
   * the caller to decide.
   *
   * @throws Unverifiable if the signature is damaged, weak, or of something else
   */
  public static SshKey signer(String armoured, byte[] message, String namespace) {
    SshWire wire = atKey(armoured);
    SshKey key = new SshKey(wire.field());
    if (!Arrays.areEqual(wire.field(), namespace.getBytes(UTF_8))) {
      throw new Unverifiable(
          "The signature was made for another purpose. Sign with `-n %s`.".formatted(namespace));
    }
    wire.require(wire.field().length == 0);
    String hash = wire.text();
    if (!hash.equals("sha256") && !hash.equals("sha512")) {
      throw new Unverifiable("The signature uses a hash other than sha256 and sha512.");
    }
    Predicate<byte[]> covered = key.covered(wire.field());
    wire.end();
    if (covered.test(signed(message, namespace, hash))) {
      return key;
    }
    if (message.length <= LONGEST_WITH_HINT
        && resaved(message).anyMatch(copy -> covered.test(signed(copy, namespace, hash)))) {
      throw new Unverifiable(
          "The signature is of a copy with other line endings or a byte order mark, as a shell or an editor adds them. Sign the file exactly as it was given.");
    }
    throw new Unverifiable("The signature is not of this text, or it was altered.");
  }

  /** The key that a signature names. This proves nothing. */
  public static SshKey claimedSigner(String armoured) {
    return new SshKey(atKey(armoured).field());
  }

  private static SshWire atKey(String armoured) {
    SshWire wire = new SshWire(unarmour(armoured), WHAT);
    wire.require(Arrays.areEqual(wire.take(MAGIC.length), MAGIC));
    if (wire.integer() != VERSION) {
      throw new Unverifiable("The signature is of an unknown version.");
    }
    return wire;
  }

  /** White space counts for nothing: a paste may add CRLF, indent the lines or join them. */
  private static byte[] unarmour(String armoured) {
    if (armoured.length() > LONGEST) {
      throw new Unverifiable("The signature has more than %d characters.".formatted(LONGEST));
    }
    String text = TextFile.normalise(armoured).replaceAll("[\\h\\v]+", " ").strip();
    if (!text.startsWith(BEGIN)) {
      throw new Unverifiable(
          "This is not an SSH signature, which begins with the line %s.".formatted(BEGIN));
    }
    String rest = text.substring(BEGIN.length());
    if (!rest.endsWith(END)) {
      throw new Unverifiable("The signature does not end with the line %s.".formatted(END));
    }
    return StrictBase64.decode(
        rest.substring(0, rest.length() - END.length()).replace(" ", ""), WHAT);
  }

  /** What shells and editors make of a text. */
  private static Stream<byte[]> resaved(byte[] message) {
    String text = TextFile.normalise(new String(message, UTF_8));
    String bare = text.endsWith("\n") ? text.substring(0, text.length() - 1) : text;
    return Stream.of(bare, bare + "\n", text + "\n")
        .flatMap(copy -> Stream.of(copy, copy.replace("\n", "\r\n")))
        .flatMap(copy -> copy.endsWith("\r\n") ? Stream.of(copy) : Stream.of(copy, copy + "\r\n"))
        .distinct()
        .flatMap(copy ->
            Stream.of(
                copy.getBytes(UTF_8),
                (BOM + copy).getBytes(UTF_8),
                (BOM + copy).getBytes(UTF_16LE)));
  }

  private static byte[] signed(byte[] message, String namespace, String hash) {
    Digest digest = hash.equals("sha256") ? new SHA256Digest() : new SHA512Digest();
    return Arrays.concatenate(MAGIC, scope(namespace, hash), field(hash(digest, message)));
  }

  private static byte[] scope(String namespace, String hash) {
    return Arrays.concatenate(field(namespace), field(""), field(hash));
  }

  private static List<String> lines(String text) {
    List<String> lines = new ArrayList<>();
    for (int at = 0; at < text.length(); at += COLUMNS) {
      lines.add(text.substring(at, Math.min(text.length(), at + COLUMNS)));
    }
    return lines;
  }

  private static byte[] typed(byte[] bytes) {
    return Arrays.concatenate(field(KEY_TYPE), field(bytes));
  }

  private static byte[] field(String text) {
    return field(text.getBytes(UTF_8));
  }

  private static byte[] field(byte[] bytes) {
    return Arrays.concatenate(Pack.intToBigEndian(bytes.length), bytes);
  }

  static byte[] hash(Digest digest, byte[] message) {
    digest.update(message, 0, message.length);
    byte[] hash = new byte[digest.getDigestSize()];
    digest.doFinal(hash, 0);
    return hash;
  }
}
