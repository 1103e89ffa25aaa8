package org.countersign.core.signature;

import java.util.Base64;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.bouncycastle.util.Arrays;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.text.TextFile;
import org.jspecify.annotations.Nullable;

/** An OpenSSH public key, of a type and size that may sign. */
public final class SshKey {
  private static final int LONGEST = 16 << 10;
  private static final int USER_PRESENT = 1;
  private static final Pattern TYPE = Pattern.compile("(ssh|ecdsa|sk)-[a-z0-9@.-]{1,60}");
  private static final Pattern SPACE = Pattern.compile("\\h+");
  private static final String ONE_LINE =
      "Use the one line of the key's .pub file, such as ~/.ssh/id_ed25519.pub.";

  private final String type;
  private final byte[] blob;
  private final SshAlgorithm algorithm;

  /** What a hardware key mixes into each signature. Other keys have none. */
  private final byte @Nullable [] application;

  /** Reads the key's binary form, or throws {@link Unverifiable}. */
  SshKey(byte[] blob) {
    SshWire wire = new SshWire(blob, "The key");
    this.blob = blob;
    this.type = wire.text();
    this.algorithm =
        switch (type) {
          case "ssh-ed25519", "sk-ssh-ed25519@openssh.com" -> SshAlgorithm.Edwards.read(wire);
          case "ecdsa-sha2-nistp256", "sk-ecdsa-sha2-nistp256@openssh.com" ->
              SshAlgorithm.Ecdsa.read(wire, 256);
          case "ecdsa-sha2-nistp384" -> SshAlgorithm.Ecdsa.read(wire, 384);
          case "ecdsa-sha2-nistp521" -> SshAlgorithm.Ecdsa.read(wire, 521);
          case "ssh-rsa" -> SshAlgorithm.Rsa.read(wire);
          default -> throw TYPE.matcher(type).matches() ? unsupported(type) : wire.damaged();
        };
    this.application = type.startsWith("sk-") ? wire.field() : null;
    wire.end();
  }

  /** Reads one public key line and drops its comment. A refusal repeats at most the key's type. */
  public static SshKey parse(String text) {
    String[] words = SPACE.split(theLine(text), 3);
    if (words.length < 2 || !TYPE.matcher(words[0]).matches()) {
      throw bad("This does not begin with a key's type and its base64.", ONE_LINE);
    }
    SshKey key;
    try {
      key = new SshKey(StrictBase64.decode(words[1], "The key"));
    } catch (Unverifiable e) {
      throw bad(
          e.getMessage(),
          "Use the whole line of an Ed25519, ECDSA or RSA key's .pub file. `ssh-keygen -t ed25519` makes one.");
    }
    if (!key.type.equals(words[0])) {
      throw bad("The line says %s, but the key is %s.".formatted(words[0], key.type), ONE_LINE);
    }
    return key;
  }

  private static String theLine(String text) {
    if (text.length() > LONGEST) {
      throw bad("This has more than %d characters, and no key has.".formatted(LONGEST), ONE_LINE);
    }
    if (text.contains("PRIVATE KEY--") || text.contains("PuTTY-User-Key-File")) {
      throw bad("This is a private key, which must stay with its owner.", ONE_LINE);
    }
    if (text.contains("PUBLIC KEY--") || text.contains("BEGIN SSH2 PUBLIC KEY")) {
      throw bad(
          "This public key is not in OpenSSH's form.",
          "Convert it with `ssh-keygen -i -f FILE`; for a PEM file, add `-m PKCS8`.");
    }
    List<String> lines =
        TextFile.normalise(text)
            .lines()
            .map(line -> SPACE.matcher(line).replaceAll(" ").strip())
            .filter(line -> !line.isEmpty() && !line.startsWith("#"))
            .toList();
    if (lines.size() != 1) {
      throw bad(
          lines.isEmpty()
              ? "No key was given."
              : "This has %d lines, and a key has one.".formatted(lines.size()),
          ONE_LINE);
    }
    return lines.getFirst();
  }

  public static SshKey of(VerifierKey key) {
    return parse(SshSignature.publicKeyLine(key));
  }

  public String type() {
    return type;
  }

  public boolean isEd25519() {
    return type.equals("ssh-ed25519");
  }

  /** The type and the base64. */
  public String line() {
    return type + " " + StrictBase64.encode(blob);
  }

  /** As {@code ssh-keygen -l} prints it. */
  public String fingerprint() {
    return "SHA256:" + Base64.getEncoder().withoutPadding().encodeToString(Sha256.of(blob));
  }

  /** Reads a signature of this key, and returns the test of whether it covers some bytes. */
  Predicate<byte[]> covered(byte[] signature) {
    SshWire wire = new SshWire(signature, SshSignature.WHAT);
    String scheme = wire.text();
    if (!algorithm.makes(type, scheme)) {
      throw scheme.equals("ssh-rsa")
          ? new Unverifiable("The signature uses SHA-1, which is too weak. Use a newer OpenSSH.")
          : wire.damaged();
    }
    byte[] value = wire.field();
    if (application == null) {
      wire.end();
      return signed -> algorithm.verifies(scheme, signed, value);
    }
    byte[] flagsAndCounter = wire.take(1 + Integer.BYTES);
    wire.end();
    if ((flagsAndCounter[0] & USER_PRESENT) == 0) {
      throw new Unverifiable(
          "The hardware key signed without being touched. Use a key that asks for a touch.");
    }
    byte[] prefix = Arrays.concatenate(Sha256.of(application), flagsAndCounter);
    return signed ->
        algorithm.verifies(scheme, Arrays.concatenate(prefix, Sha256.of(signed)), value);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SshKey that && Arrays.areEqual(blob, that.blob);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(blob);
  }

  @Override
  public String toString() {
    return line();
  }

  private static Unverifiable unsupported(String type) {
    String why =
        type.equals("ssh-dss")
            ? "is too weak"
            : type.contains("-cert-") ? "is a certificate, not a plain key" : "is not supported";
    return new Unverifiable("The key type %s %s.".formatted(type, why));
  }

  private static Refusal bad(String reason, String remedy) {
    return Refusal.badInput("bad-ssh-key", reason, remedy);
  }
}
