package org.countersign.core.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.core.envelope.EnvelopeFault.BAD_SIGNATURE;
import static org.countersign.core.envelope.EnvelopeFault.BORROWED_BODY;
import static org.countersign.core.envelope.EnvelopeFault.MALFORMED;
import static org.countersign.core.envelope.EnvelopeFault.NOT_FOR_WOUF;
import static org.countersign.core.envelope.EnvelopeFault.TOO_LARGE;
import static org.countersign.core.envelope.EnvelopeFault.UNDECRYPTABLE;
import static org.countersign.core.envelope.EnvelopeFault.UNKNOWN_KIND;
import static org.countersign.core.envelope.Pair.ALDER;
import static org.countersign.core.envelope.Pair.ALDER_KEY;
import static org.countersign.core.envelope.Pair.BIRCH;
import static org.countersign.core.envelope.Pair.CEDAR;
import static org.countersign.core.envelope.Pair.CEDAR_KEY;
import static org.countersign.core.envelope.Pair.NOW;
import static org.countersign.core.envelope.Pair.OURS;
import static org.countersign.core.envelope.Pair.PAGE;
import static org.countersign.core.envelope.Pair.WOUF;
import static org.countersign.core.envelope.Pair.body;
import static org.countersign.core.envelope.Pair.fault;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.countersign.core.Json;
import org.countersign.core.RealProgram;
import org.countersign.core.age.Age;
import org.countersign.core.age.AgeIdentity;
import org.countersign.core.signature.StrictBase64;
import org.countersign.core.team.DataClass;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CountersignFormatTest {
  @Test
  void anEncryptedBodyShowsNothingAndTheRealAgeOpensIt(@TempDir Path folder) throws IOException {
    Envelope envelope =
        Envelope.of(
            Dialect.COUNTERSIGN, "alder", "birch", 1, NOW, DataClass.SECRET, "a".repeat(32), PAGE);
    String line = Envelopes.seal(envelope, ALDER, BIRCH.recipient());

    assertThat(line).doesNotContain("api.md", "\"body\"");
    assertThat(OURS.read(line)).isEqualTo(new Opened(envelope, ALDER_KEY, true));

    RealProgram age = RealProgram.find("age", folder);
    Files.writeString(folder.resolve("identity"), BIRCH.secretText());
    String plain = age.run(ciphertext(line), "--decrypt -i identity");
    assertThat(Json.MAPPER.readTree(plain).path("body")).isEqualTo(Bodies.write(PAGE));

    age.run(plain.getBytes(UTF_8), "-r %s > theirs".formatted(BIRCH.recipient()));
    String theirs = StrictBase64.encode(Files.readAllBytes(folder.resolve("theirs")));
    assertThat(OURS.read(OURS.resigned(line, ALDER, json -> json.put("age", theirs))).envelope())
        .isEqualTo(envelope);
  }

  @Test
  void theSignatureBindsTheCiphertext() {
    String line = encrypted(PAGE);
    byte[] plain = Age.decrypt(ciphertext(line), List.of(BIRCH));
    String again = StrictBase64.encode(Age.encrypt(plain, BIRCH.recipient()));

    assertThat(OURS.fault(line.replace(StrictBase64.encode(ciphertext(line)), again)))
        .isEqualTo(BAD_SIGNATURE);
  }

  @Test
  void aCiphertextCountsOnlyInItsOwnEnvelopeAndUnderItsOwnSigner() {
    String line = encrypted(PAGE);
    Sender anyone = new Sender(Dialect.COUNTERSIGN, Set.of(ALDER_KEY, CEDAR_KEY), Set.of());
    Receiver birch = new Receiver("birch", List.of(BIRCH), _ -> Optional.of(anyone));

    for (String borrowed :
        List.of(
            OURS.resigned(line, CEDAR, json -> json.put("from", "cedar")),
            OURS.resigned(line, CEDAR, _ -> {}),
            OURS.resigned(line, ALDER, json -> json.put("id", "0".repeat(32))),
            OURS.resigned(line, ALDER, json -> json.put("answers", "0".repeat(32))),
            OURS.resigned(line, ALDER, json -> json.put("data_class", "public")))) {
      assertThat(fault(() -> Envelopes.read(borrowed.getBytes(UTF_8), birch, NOW)))
          .isEqualTo(BORROWED_BODY);
    }
  }

  @Test
  void aBodyForAnotherKeyIsUndecryptable() {
    String line = Envelopes.seal(OURS.envelope(PAGE), ALDER, AgeIdentity.generate().recipient());

    assertThat(OURS.fault(line)).isEqualTo(UNDECRYPTABLE);
  }

  @Test
  void theLargestBodyFitsEvenEncrypted() {
    int frame = Members.canonical(Bodies.write(result(0))).length;
    Body largest = result(CountersignFormat.MAX_BODY_BYTES - frame);

    assertThat(OURS.read(encrypted(largest)).envelope().body().equals(largest)).isTrue();
    assertThat(fault(() -> OURS.seal(result(CountersignFormat.MAX_BODY_BYTES - frame + 1))))
        .isEqualTo(TOO_LARGE);
  }

  @Test
  void theServersOwnKindsTravelOnlyHere() {
    for (Body body :
        List.of(
            new Body.Receipt("0".repeat(32), Body.Receipt.Outcome.APPLIED, null),
            new Body.Checkpoint("note\n", 3, List.of("AAAA")),
            new Body.Cosignature("note\n"),
            new Body.Rotation("card"))) {
      assertThat(OURS.read(encrypted(body)).envelope().body()).isEqualTo(body);
      assertThat(fault(() -> WOUF.seal(body))).isEqualTo(NOT_FOR_WOUF);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          knowledge  | {"name": "a", "text": "b", "later": 1}        |
          knowledge  | {"name": "a"}                                 | BAD_BODY
          knowledge  | {"name": "a", "text": null}                   | BAD_BODY
          knowledge  | {"name": "a", "text": 1}                      | BAD_BODY
          knowledge  | {"name": "a", "text": "\\u0000"}              | UNPRINTABLE
          knowledge  | "text"                                        | BAD_BODY
          Knowledge  | {"name": "a", "text": "b"}                    | UNKNOWN_KIND
          receipt    | {"envelope": "a", "outcome": "lost"}          | BAD_BODY
          receipt    | {"envelope": "a", "outcome": 1}               | BAD_BODY
          checkpoint | {"note": "a", "proof": []}                    | BAD_BODY
          checkpoint | {"note": "a", "old_size": "1", "proof": []}   | BAD_BODY
          checkpoint | {"note": "a", "old_size": 1, "proof": [null]} | BAD_BODY
          """)
  void aBodyHasItsKindsMembersAndMayHaveMore(String type, String body, EnvelopeFault expected) {
    String line =
        OURS.signed(json -> json.put("type", type).set("body", Json.MAPPER.readTree(body)));

    assertThat(OURS.fault(line)).isEqualTo(expected);
  }

  @Test
  void aLaterVersionOrTwoBodiesAreRefused() {
    assertThat(OURS.fault(OURS.signed(json -> json.put("format", "countersign-a2a/2"))))
        .isEqualTo(UNKNOWN_KIND);
    assertThat(OURS.fault(OURS.signed(json -> json.put("age", "")))).isEqualTo(MALFORMED);
  }

  private static Body result(int length) {
    return body(Kind.RESULT, "task", "T-1", "verdict", "CHANGES", "bundle", "A".repeat(length));
  }

  private static String encrypted(Body body) {
    return Envelopes.seal(OURS.envelope(body), ALDER, BIRCH.recipient());
  }

  private static byte[] ciphertext(String line) {
    return StrictBase64.decode(Json.MAPPER.readTree(line).path("age").stringValue(), "It");
  }
}
