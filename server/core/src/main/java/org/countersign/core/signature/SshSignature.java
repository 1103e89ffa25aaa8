package org.countersign.core.signature;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.crypto.digests.SHA512Digest;
import org.bouncycastle.util.Arrays;
import org.bouncycastle.util.Pack;

/** OpenSSH's SSHSIG, as git uses it for commits. */
public final class SshSignature {
  private static final byte[] MAGIC = "SSHSIG".getBytes(US_ASCII);
  private static final int VERSION = 1;
  private static final String KEY_TYPE = "ssh-ed25519";
  private static final int COLUMNS = 70;

  private SshSignature() {}

  /** The armoured signature of a commit's bytes, which have no {@code gpgsig} header yet. */
  public static String signCommit(byte[] commit, SigningKey key) {
    byte[] scope = Arrays.concatenate(field("git"), field(""), field("sha512"));
    byte[] signature = key.sign(Arrays.concatenate(MAGIC, scope, field(sha512(commit))));
    byte[] blob =
        Arrays.concatenate(
            new byte[][] {
              MAGIC,
              Pack.intToBigEndian(VERSION),
              field(typed(key.verifierKey().bytes())),
              scope,
              field(typed(signature))
            });
    return "-----BEGIN SSH SIGNATURE-----\n"
        + String.join("\n", lines(StrictBase64.encode(blob)))
        + "\n-----END SSH SIGNATURE-----\n";
  }

  /** The key as a forge or an {@code allowed_signers} file takes it. */
  public static String publicKeyLine(VerifierKey key) {
    return KEY_TYPE + " " + StrictBase64.encode(typed(key.bytes()));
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
    return field(text.getBytes(US_ASCII));
  }

  private static byte[] field(byte[] bytes) {
    return Arrays.concatenate(Pack.intToBigEndian(bytes.length), bytes);
  }

  private static byte[] sha512(byte[] message) {
    SHA512Digest digest = new SHA512Digest();
    digest.update(message, 0, message.length);
    byte[] hash = new byte[digest.getDigestSize()];
    digest.doFinal(hash, 0);
    return hash;
  }
}
