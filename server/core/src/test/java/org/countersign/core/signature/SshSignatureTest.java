package org.countersign.core.signature;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.interfaces.RSAPublicKey;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import org.bouncycastle.util.Pack;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SshSignatureTest {
  private static final byte[] MESSAGE = "request\nnonce-42".getBytes(UTF_8);
  private static final String SPACE = "countersign";
  private static final byte[] SIGNED =
      join(raw("SSHSIG"), fields(SPACE, "", "sha256", Sha256.of(MESSAGE)));

  @TempDir static Path folder;
  private static SshKeygen keygen;

  @BeforeAll
  static void findSshKeygen() {
    keygen = new SshKeygen(folder);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ed25519", "ecdsa-256", "ecdsa-384", "ecdsa-521", "rsa-2048"})
  void whatSshKeygenSignsVerifies(String kind) {
    SshKey key = SshKey.parse(keygen.key(kind));

    assertThat(key.line() + " a comment\n").isEqualTo(keygen.key(kind));
    assertThat(keygen.run(new byte[0], "-l -f " + kind)).contains(" " + key.fingerprint() + " ");
    for (String hash : List.of("sha256", "sha512")) {
      String signature = keygen.sign(kind, MESSAGE, "-n countersign -O hashalg=" + hash);
      assertThat(SshSignature.signer(signature, MESSAGE, SPACE))
          .isEqualTo(key)
          .hasSameHashCodeAs(key)
          .isNotEqualTo(SshKey.parse(keygen.key("rsa-2056")));
      assertThatThrownBy(() -> SshSignature.signer(signature, raw("request\nnonce-43"), SPACE))
          .hasMessage("The signature is not of this text, or it was altered.");
      assertThatThrownBy(() -> SshSignature.signer(signature, MESSAGE, "git"))
          .hasMessageContaining("-n git");
    }
  }

  /** There is no token here, so the test plays one, and ssh-keygen confirms that it plays well. */
  @ParameterizedTest
  @ValueSource(strings = {"sk-ssh-ed25519@openssh.com", "sk-ecdsa-sha2-nistp256@openssh.com"})
  void aHardwareKeyCountsOnlyWhenTouched(String type) throws Exception {
    String touched = hardwareSignature(type, 1);
    Files.writeString(folder.resolve("touched.sig"), touched);

    SshKey key = SshSignature.signer(touched, MESSAGE, SPACE);
    assertThat(keygen.run(MESSAGE, "-Y check-novalidate -n countersign -s touched.sig"))
        .contains("Good", key.fingerprint());
    assertThat(SshKey.parse(key.line())).isEqualTo(key).asString().startsWith(type + " ");
    assertThat(problem(hardwareSignature(type, 4))).contains("without being touched");
    assertNoDamagePasses(touched);
  }

  @Test
  void rsaCountsWithSha256ButNotWithSha1() throws Exception {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
    generator.initialize(2048);
    KeyPair pair = generator.generateKeyPair();
    RSAPublicKey rsa = (RSAPublicKey) pair.getPublic();
    byte[] key = fields("ssh-rsa", rsa.getPublicExponent(), rsa.getModulus());

    String good = armour(key, fields("rsa-sha2-256", sign("SHA256withRSA", pair, SIGNED)));
    assertThat(SshSignature.signer(good, MESSAGE, SPACE).line()).isEqualTo(line("ssh-rsa", key));
    assertThat(problem(armour(key, fields("ssh-rsa", sign("SHA1withRSA", pair, SIGNED)))))
        .contains("SHA-1");
    for (Object exponent : List.of(BigInteger.ONE, new byte[] {0, 1, 0, 1})) {
      assertThat(refused(line("ssh-rsa", fields("ssh-rsa", exponent, rsa.getModulus()))))
          .contains("damaged");
    }
  }

  @Test
  void keysAndSignaturesReadAsPeoplePasteThem() {
    String line = keygen.key("ed25519");
    String signature = keygen.sign("ed25519", MESSAGE, "-n countersign");
    SshKey key =
        SshKey.parse("\uFEFF\r\n  " + line.replace(" ", "\u00a0\t").replace("\n", "\r\n\r\n"));

    for (String lineEnd : List.of("\r\n", "\n    ", " ", "")) {
      String pasted = "\uFEFF\n" + signature.replace("\n", lineEnd);
      assertThat(SshSignature.signer(pasted, MESSAGE, SPACE)).isEqualTo(key);
    }
  }

  @Test
  void aSignatureOfAResavedCopyIsRefusedWithAHint() {
    for (byte[] copy :
        List.of(
            raw("request\nnonce-42\n"),
            raw("request\nnonce-42\r\n"),
            raw("request\r\nnonce-42"),
            raw("\uFEFFrequest\nnonce-42"),
            "\uFEFFrequest\r\nnonce-42\r\n".getBytes(UTF_16LE))) {
      assertThat(problem(keygen.sign("ed25519", copy, "-n countersign")))
          .contains("line endings", "byte order mark");
    }
  }

  @Test
  void whatIsNoGoodKeyIsRefusedWithTheCause() {
    String line = keygen.key("ed25519");
    keygen.run(new byte[0], "-q -s ed25519 -I id ed25519.pub");
    byte[] smallOrder = new byte[32];
    smallOrder[0] = 1;

    assertThat(refused(keygen.read("ed25519")))
        .contains("private key")
        .doesNotContain(keygen.read("ed25519").lines().toList());
    assertThat(refused(keygen.key("rsa-1024"))).contains("ssh-rsa", "1024 bits");
    assertThat(refused(line("ssh-dss", fields("ssh-dss", "p")))).contains("ssh-dss is too weak");
    assertThat(refused(line("ssh-ed448", fields("ssh-ed448"))))
        .contains("ssh-ed448 is not supported");
    assertThat(refused(keygen.read("ed25519-cert.pub"))).contains("certificate");
    assertThat(refused(keygen.run(new byte[0], "-e -f ed25519.pub"))).contains("ssh-keygen -i");
    assertThat(refused(line + line)).contains("2 lines");
    assertThat(refused(" \r\n")).contains("No key");
    assertThat(refused("no-touch-required " + line)).contains("does not begin");
    assertThat(refused(line.replace("ssh-ed25519", "ssh-rsa"))).contains("says ssh-rsa");
    assertThat(refused(line.substring(0, 60))).contains("cut short");
    assertThat(refused(line.strip() + "x".repeat(20_000))).contains("more than 16384");
    assertThat(refused(line("ssh-ed25519", fields("ssh-ed25519", smallOrder)))).contains("damaged");
  }

  @Test
  void whatIsNoSignatureIsRefusedWithTheCause() {
    String signature = keygen.sign("ed25519", MESSAGE, "-n countersign");

    assertThat(problem(keygen.key("ed25519"))).contains("not an SSH signature");
    assertThat(problem(signature.substring(0, 100))).contains("does not end");
    assertThat(problem(signature + signature)).contains("base64");
    assertThat(problem(signature + " ".repeat(20_000))).contains("more than 16384");
    assertThat(problem(keygen.sign("rsa-1024", MESSAGE, "-n countersign"))).contains("1024 bits");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ed25519", "ecdsa-256", "rsa-2048"})
  void damageIsRefusedAndNeverCrashes(String kind) {
    assertNoDamagePasses(keygen.sign(kind, MESSAGE, "-n countersign"));

    SshKey key = SshKey.parse(keygen.key(kind));
    String[] words = key.line().split(" ", 2);
    Random random = new Random(42);
    for (int i = 0; i < 60; i++) {
      String damaged = line(words[0], damage(Base64.getDecoder().decode(words[1]), random));
      try {
        assertThat(SshKey.parse(damaged)).isNotEqualTo(key).hasToString(damaged);
      } catch (Refusal refusal) {
        assertThat(refusal.code()).isEqualTo("bad-ssh-key");
      }
    }
  }

  private static void assertNoDamagePasses(String signature) {
    byte[] blob = Base64.getMimeDecoder().decode(signature.replaceAll("-----.*-----", ""));
    Random random = new Random(42);
    for (int i = 0; i < 100; i++) {
      assertThat(problem(armour(damage(blob, random)))).endsWith(".");
    }
  }

  private static byte[] damage(byte[] bytes, Random random) {
    int at = random.nextInt(bytes.length);
    byte[] head = Arrays.copyOf(bytes, at);
    byte[] tail = Arrays.copyOfRange(bytes, at + 1, bytes.length);
    byte other = (byte) (bytes[at] ^ random.nextInt(1, 256));
    return switch (random.nextInt(6)) {
      case 0 -> head;
      case 1 -> join(head, tail);
      case 2 -> join(head, new byte[] {bytes[at], other}, tail);
      case 3 -> join(bytes, new byte[] {other});
      default -> join(head, new byte[] {other}, tail);
    };
  }

  private static String hardwareSignature(String type, int flags) throws GeneralSecurityException {
    boolean edwards = type.contains("ed25519");
    KeyPairGenerator generator = KeyPairGenerator.getInstance(edwards ? "Ed25519" : "EC");
    generator.initialize(edwards ? 255 : 256);
    KeyPair pair = generator.generateKeyPair();
    byte[] encoded = pair.getPublic().getEncoded();
    byte[] point =
        Arrays.copyOfRange(encoded, encoded.length - (edwards ? 32 : 65), encoded.length);
    byte[] flagsAndCounter = {(byte) flags, 0, 0, 0, 7};
    byte[] signed = join(Sha256.of(raw("ssh:")), flagsAndCounter, Sha256.of(SIGNED));
    byte[] value = sign(edwards ? "Ed25519" : "SHA256withECDSAinP1363Format", pair, signed);
    if (!edwards) {
      value = fields(new BigInteger(1, value, 0, 32), new BigInteger(1, value, 32, 32));
    }
    return armour(
        edwards ? fields(type, point, "ssh:") : fields(type, "nistp256", point, "ssh:"),
        join(fields(type, value), flagsAndCounter));
  }

  private static byte[] sign(String algorithm, KeyPair pair, byte[] bytes)
      throws GeneralSecurityException {
    Signature signer = Signature.getInstance(algorithm);
    signer.initSign(pair.getPrivate());
    signer.update(bytes);
    return signer.sign();
  }

  private static String armour(byte[] key, byte[] signature) {
    return armour(
        join(raw("SSHSIG"), Pack.intToBigEndian(1), fields(key, SPACE, "", "sha256", signature)));
  }

  private static String armour(byte[] blob) {
    return "-----BEGIN SSH SIGNATURE-----\n%s\n-----END SSH SIGNATURE-----\n"
        .formatted(StrictBase64.encode(blob));
  }

  private static String line(String type, byte[] blob) {
    return type + " " + StrictBase64.encode(blob);
  }

  private static byte[] fields(Object... values) {
    byte[] all = {};
    for (Object value : values) {
      byte[] bytes =
          switch (value) {
            case String text -> raw(text);
            case BigInteger number -> number.toByteArray();
            default -> (byte[]) value;
          };
      all = join(all, Pack.intToBigEndian(bytes.length), bytes);
    }
    return all;
  }

  private static byte[] join(byte[]... parts) {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    Arrays.stream(parts).forEach(all::writeBytes);
    return all.toByteArray();
  }

  private static byte[] raw(String text) {
    return text.getBytes(UTF_8);
  }

  private static String problem(String signature) {
    Unverifiable problem =
        catchThrowableOfType(
            Unverifiable.class, () -> SshSignature.signer(signature, MESSAGE, SPACE));
    assertThat(problem).as(signature).isNotNull();
    return problem.getMessage();
  }

  private static String refused(String key) {
    Refusal refusal = catchThrowableOfType(Refusal.class, () -> SshKey.parse(key));
    assertThat(refusal).isNotNull().extracting(Refusal::kind).isEqualTo(Refusal.Kind.BAD_INPUT);
    return refusal.getMessage();
  }
}
