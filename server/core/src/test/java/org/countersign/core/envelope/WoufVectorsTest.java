package org.countersign.core.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.core.envelope.Pair.ALDER;
import static org.countersign.core.envelope.Pair.NOW;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import org.countersign.core.signature.AllowedSigners;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Envelopes that OpenSSH signed, with the results that WOUF's source gives. */
class WoufVectorsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          valid             | knowledge brief question answer result
          valid-1-respelled | knowledge
          tampered          | bad-signature
          replay            | answer replay replay result
          refused           | unknown-key bad-signature other-recipient expired future-date \
          bad-lifetime malformed malformed unprintable unprintable key-shape bad-body
          """)
  void eachLineIsAcceptedOrRefusedAsMarked(String file, String expected) throws IOException {
    AllowedSigners signers = new AllowedSigners(read("allowed_signers"), "signers", ZoneOffset.UTC);

    assertThat(EnvelopeFile.verify(read(file + ".jsonl"), signers, "birch", NOW))
        .map(verdict ->
            switch (verdict) {
              case EnvelopeFile.Accepted accepted -> accepted.header().kind().word();
              case EnvelopeFile.Refused refused -> refused.refusal().code();
            })
        .containsExactly(expected.split(" "));
  }

  @Test
  void theSignedBytesAreWoufs() throws IOException {
    Members members = Members.parse(read("valid-1-respelled.jsonl").getBytes(UTF_8));

    assertThat(members.signedBytes()).asString(UTF_8).isEqualTo(read("valid-1.signed-bytes"));
  }

  @Test
  void weWriteEachLineAsWoufDoes() throws IOException {
    for (String line : read("valid.jsonl").lines().toList()) {
      Envelope envelope = Sealed.parse(line.getBytes(UTF_8)).unchecked(List.of());

      assertThat(Envelopes.seal(envelope, ALDER, null))
          .startsWith(line.substring(0, line.indexOf("U1NIU0lH")))
          .hasSameSizeAs(line);
    }
  }

  private static String read(String name) throws IOException {
    Path file =
        Path.of(
            System.getProperty("countersign.checkout"),
            "../shared/vectors/other-tools/wouf-envelopes",
            name);
    assumeTrue(Files.exists(file), file + " is absent");
    return Files.readString(file);
  }
}
