package org.countersign.core.signature;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.countersign.core.Refusal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AllowedSignersTest {
  private static final Instant NOW = Instant.parse("2026-12-26T00:00:00Z");
  private static final String SPACE = "wouf-a2a";
  private static final SigningKey SIGNING = SigningKey.generate("alder");
  private static final SshKey KEY = SshKey.of(SIGNING.verifierKey());
  private static final SshKey OLD = SshKey.of(SigningKey.generate("alder").verifierKey());

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | alder
          true  | cedar,alder
          true  | "cedar,alder"
          false | Alder
          false | alders
          false | alder,!a*
          false | alder cert-authority
          true  | alder NameSpaces="git,wouf-a2a"
          true  | alder namespaces="w*f-?2a*"
          false | alder namespaces="countersign-a2a"
          false | alder namespaces="*,!wouf-*"
          false | alder namespaces=""
          false | alder namespaces=wouf-a2a
          false | alder namespaces="git",namespaces="wouf-a2a"
          false | alder namespaces="wouf-a2a",
          false | alder no-such-option
          true  | alder valid-after="20261226Z",valid-before="202612270000Z"
          false | alder valid-after="20261226000001Z"
          true  | alder valid-before="20261226Z"
          false | alder valid-before="20261225235959Z"
          false | alder valid-after="20261226Z",valid-before="20261226Z"
          false | alder valid-before="2027"
          """)
  void aLineTrustsWhomTheRealSshKeygenTrusts(boolean trusted, String start, @TempDir Path folder)
      throws IOException {
    String file = "# Our peers\n\n  " + start + "\t" + KEY.line() + " a \"comment\n";
    assertThat(read(file).keys("alder", SPACE, NOW).contains(KEY)).isEqualTo(trusted);

    byte[] message = "message".getBytes(UTF_8);
    Files.writeString(folder.resolve("signers"), file);
    Files.writeString(folder.resolve("sig"), SshSignature.sign(message, SPACE, SIGNING));
    String verify = "-Y verify -f signers -I alder -n wouf-a2a -s sig -O verify-time=20261226Z";
    assertThat(new SshKeygen(folder).program().attempt(message, verify).status() == 0)
        .isEqualTo(trusted);
  }

  @Test
  void aWildcardNamesNobody() {
    assertThat(read("*,ald?r " + KEY).lists("alder")).isFalse();
  }

  @Test
  void severalLinesHandOverFromOneKeyToTheNext() {
    AllowedSigners signers =
        read(
            """
            alder valid-before="20261226Z" %1$s
            alder valid-before="20200101Z" %2$s
            alder valid-after="20261226Z" %2$s
            """
                .formatted(OLD, KEY));

    assertThat(signers.keys("alder", SPACE, NOW.minusSeconds(1))).containsExactly(OLD);
    assertThat(signers.keys("alder", SPACE, NOW)).containsExactlyInAnyOrder(OLD, KEY);
    assertThat(signers.lapsedKeys("alder", SPACE, NOW.plusSeconds(1))).containsExactly(OLD);
  }

  @Test
  void aTimeWithoutZIsLocal() {
    String line = "alder valid-before=\"20261226\" " + KEY;
    AllowedSigners zurich = new AllowedSigners(line, "signers", ZoneId.of("Europe/Zurich"));

    assertThat(zurich.keys("alder", SPACE, NOW.minusSeconds(3600))).containsExactly(KEY);
    assertThat(zurich.keys("alder", SPACE, NOW.minusSeconds(3599))).isEmpty();
  }

  @Test
  void aBadLineIsNamedAndTheOthersCount() {
    AllowedSigners signers =
        read("\uFEFF%s\r\nalder ssh-dss AAAAB3NzaC1kc3M=\r\n\r\nalder %s\r\n".formatted(OLD, KEY));

    assertThat(signers.keys("alder", SPACE, NOW)).containsExactly(KEY);
    assertThat(signers.passedOver())
        .map(Refusal::reason)
        .containsExactly(
            "signers:1: the line does not begin with a signer's name.",
            "signers:2: The key type ssh-dss is too weak.");
  }

  private static AllowedSigners read(String text) {
    return new AllowedSigners(text, "signers", ZoneOffset.UTC);
  }
}
