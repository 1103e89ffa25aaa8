package org.countersign.cli.envelope;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Instant;
import org.countersign.cli.Cli;
import org.countersign.core.age.AgeIdentity;
import org.countersign.core.age.AgeRecipient;
import org.countersign.core.envelope.Body;
import org.countersign.core.envelope.Dialect;
import org.countersign.core.envelope.Envelope;
import org.countersign.core.envelope.Envelopes;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.SshKey;
import org.countersign.core.team.DataClass;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class VerifyEnvelopeCommandTest {
  private static final String AT = "2026-12-26T00:00:00Z";
  private static final SigningKey ALDER = SigningKey.generate("alder");
  private static final SshKey KEY = SshKey.of(ALDER.verifierKey());

  private final String wouf = line(Dialect.WOUF, 1, null);
  private final String ours = line(Dialect.COUNTERSIGN, 2, null);
  private Cli cli;

  @BeforeEach
  void trustAlder(@TempDir Path folder) {
    cli = new Cli(folder);
    cli.write("signers", "alder " + KEY + "\n");
  }

  @Test
  void bothDialectsVerifyAndAnEncryptedBodyIsSaidToBeUnread() {
    String encrypted = line(Dialect.COUNTERSIGN, 1, AgeIdentity.generate().recipient());
    cli.write("mail", String.join("\n", ours, "", wouf, encrypted));

    JsonNode report = verify("mail", AT).exits(0).json();
    assertThat(report.path("valid").booleanValue()).isTrue();
    assertThat(report.path("problems")).isEmpty();
    assertThat(report.path("accepted").findValuesAsString("dialect"))
        .containsExactly("countersign", "wouf", "countersign");
    assertThat(cli.run(call("mail", AT, "")).out())
        .contains("Line 3: knowledge", KEY.fingerprint())
        .containsOnlyOnce("was not read");
  }

  @Test
  void eachRefusedLineIsNamedAndTheOthersStand() {
    String encrypted = line(Dialect.COUNTERSIGN, 3, AgeIdentity.generate().recipient());
    String forged = encrypted.replace("\"seq\":3", "\"seq\":4");
    cli.write("mail", String.join("\n", ours, ours, "{", wouf, forged, encrypted, encrypted));

    JsonNode report = verify("mail", AT).exits(1).json();
    assertThat(report.path("valid").booleanValue()).isFalse();
    assertThat(report.at("/problems/0").stringValue()).startsWith("Line 2, replay: ");
    assertThat(report.path("refused").findValuesAsString("code"))
        .containsExactly("replay", "malformed", "bad-signature", "replay");
    assertThat(report.path("accepted")).hasSize(3);
  }

  @Test
  void theSignersOptionsAndTheTimeCount() {
    cli.write("mail", wouf + "\n" + ours);
    cli.write("signers", "alder namespaces=\"wouf-a2a\",valid-before=\"20261227Z\" " + KEY);

    assertThat(verify("mail", AT).json().findValuesAsString("code")).containsExactly("unknown-key");
    assertThat(verify("mail", "2026-12-28T00:00:00+01:00").json().findValuesAsString("code"))
        .containsExactly("revoked-key", "unknown-key");
  }

  @Test
  void aFileThatWindowsSavedVerifiesFromStandardInput() {
    cli.input(("\uFEFF" + wouf + "\r\n\r\n" + ours + "\r\n").getBytes(UTF_16LE));

    assertThat(verify("-", AT).exits(0).json().path("accepted")).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(bytes = {0, -1})
  void aDamagedByteSpoilsOnlyItsLine(byte damage) {
    byte[] mail = (wouf + "\n" + ours).getBytes(UTF_8);
    mail[wouf.indexOf("sizes")] = damage;
    cli.input(mail);

    JsonNode report = verify("-", AT).exits(1).json();
    assertThat(report.path("refused").findValuesAsString("line")).containsExactly("1");
    assertThat(report.path("accepted")).hasSize(1);
  }

  @Test
  void wrongInputIsNoVerdict() {
    cli.write("mail", wouf);
    cli.write("empty", "\n");

    assertThat(verify("empty", AT).exits(2).errorCode()).isEqualTo("no-envelope");
    assertThat(verify("mail", "2026-12-26").exits(2).errorCode()).isEqualTo("bad-time");
    cli.write("signers", "# Alder\n" + KEY);
    assertThat(verify("mail", AT).exits(2).err()).contains("signers:2: ");
  }

  private Cli.Result verify(String file, String at) {
    return cli.run(call(file, at, " --json"));
  }

  private static String[] call(String file, String at, String more) {
    return "envelope verify %s --signers signers --to birch --at %s%s"
        .formatted(file, at, more)
        .split(" ");
  }

  private static String line(Dialect dialect, long seq, AgeRecipient recipient) {
    Body body = new Body.Knowledge("sizes.md", "Größe\n");
    Instant at = Instant.parse(AT);
    return Envelopes.seal(
        Envelope.of(dialect, "alder", "birch", seq, at, DataClass.INTERNAL, null, body),
        ALDER,
        recipient);
  }
}
