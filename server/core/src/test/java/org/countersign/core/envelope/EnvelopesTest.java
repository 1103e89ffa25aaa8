package org.countersign.core.envelope;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.core.envelope.EnvelopeFault.BAD_LIFETIME;
import static org.countersign.core.envelope.EnvelopeFault.BAD_SIGNATURE;
import static org.countersign.core.envelope.EnvelopeFault.EXPIRED;
import static org.countersign.core.envelope.EnvelopeFault.FUTURE_DATE;
import static org.countersign.core.envelope.EnvelopeFault.MALFORMED;
import static org.countersign.core.envelope.EnvelopeFault.OTHER_DIALECT;
import static org.countersign.core.envelope.EnvelopeFault.OTHER_RECIPIENT;
import static org.countersign.core.envelope.EnvelopeFault.REPLAY;
import static org.countersign.core.envelope.EnvelopeFault.REVOKED_KEY;
import static org.countersign.core.envelope.EnvelopeFault.TOO_LARGE;
import static org.countersign.core.envelope.EnvelopeFault.UNKNOWN_KEY;
import static org.countersign.core.envelope.EnvelopeFault.UNKNOWN_KIND;
import static org.countersign.core.envelope.EnvelopeFault.UNKNOWN_SENDER;
import static org.countersign.core.envelope.Pair.ALDER;
import static org.countersign.core.envelope.Pair.ALDER_KEY;
import static org.countersign.core.envelope.Pair.CEDAR;
import static org.countersign.core.envelope.Pair.FOR_PERSONS;
import static org.countersign.core.envelope.Pair.NOW;
import static org.countersign.core.envelope.Pair.OURS;
import static org.countersign.core.envelope.Pair.PAGE;
import static org.countersign.core.envelope.Pair.WOUF;
import static org.countersign.core.envelope.Pair.body;
import static org.countersign.core.envelope.Pair.fault;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.StringLength;
import org.countersign.core.Json;
import org.countersign.core.signature.SshKey;
import org.countersign.core.signature.SshKeygen;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.node.ObjectNode;

/** What holds in both dialects. */
class EnvelopesTest {
  @ParameterizedTest
  @EnumSource
  void whatIsSealedIsReadAgain(Dialect dialect) {
    Pair pair = new Pair(dialect);
    for (Body body : FOR_PERSONS) {
      Envelope envelope = pair.envelope(body);
      String line = Envelopes.seal(envelope, ALDER, null);

      assertThat(line).hasLineCount(1);
      assertThat(pair.read(line + "\n")).isEqualTo(new Opened(envelope, ALDER_KEY, false));
    }
  }

  @ParameterizedTest
  @EnumSource
  void theRealSshKeygenVerifiesOursAndWeVerifyIts(Dialect dialect, @TempDir Path folder)
      throws IOException {
    SshKeygen keygen = new SshKeygen(folder);
    Members ours = Members.parse(new Pair(dialect).seal(PAGE).getBytes(UTF_8));
    Files.writeString(folder.resolve("sig"), ours.text("sig"));
    Files.writeString(folder.resolve("signers"), "alder " + ALDER_KEY.line() + "\n");
    String namespace = " -n " + dialect.namespace();

    assertThat(keygen.run(ours.signedBytes(), "-Y verify -f signers -I alder -s sig" + namespace))
        .contains("Good", ALDER_KEY.fingerprint());
    assertThat(signedWith(keygen, "ed25519", dialect, "").envelope().body()).isEqualTo(PAGE);
  }

  @ParameterizedTest
  @CsvSource({"ecdsa-256, ecdsa-sha2-nistp256", "rsa-2048, ssh-rsa"})
  void anotherKeyTypeVerifiesOrIsRefusedByName(String kind, String type, @TempDir Path folder) {
    SshKeygen keygen = new SshKeygen(folder);

    assertThat(signedWith(keygen, kind, Dialect.COUNTERSIGN, "").signer().type()).isEqualTo(type);
    assertThatThrownBy(() -> signedWith(keygen, kind, Dialect.WOUF, ""))
        .hasMessageContaining("this key is " + type);
  }

  @Test
  void aLineEndThatAShellAddedIsNamed(@TempDir Path folder) {
    assertThatThrownBy(() -> signedWith(new SshKeygen(folder), "ed25519", Dialect.WOUF, "\r\n"))
        .hasMessageContaining("other line endings");
  }

  @ParameterizedTest
  @EnumSource
  void aWrongRecipientSenderOrKeyHasItsOwnName(Dialect dialect) {
    Pair pair = new Pair(dialect);
    String line = pair.seal(PAGE);
    Sender revoked = new Sender(dialect, Set.of(ALDER_KEY), Set.of(ALDER_KEY));

    assertThat(pair.fault(pair.signed(json -> json.put("to", "cedar")))).isEqualTo(OTHER_RECIPIENT);
    assertThat(pair.fault(pair.signed(json -> json.put("from", "cedar"))))
        .isEqualTo(UNKNOWN_SENDER);
    assertThat(pair.fault(pair.resigned(line, CEDAR, _ -> {}))).isEqualTo(UNKNOWN_KEY);
    assertThat(fault(() -> Pair.read(line, revoked, NOW))).isEqualTo(REVOKED_KEY);
    assertThat(pair.fault(line.replace("api.md", "abi.md"))).isEqualTo(BAD_SIGNATURE);
  }

  @ParameterizedTest
  @CsvSource({"WOUF, 14", "COUNTERSIGN, 30"})
  void theTimesHoldToTheSecond(Dialect dialect, int days) {
    Pair pair = new Pair(dialect);
    long longest = Duration.ofDays(days).toSeconds();

    assertThat(dated(pair, 300, 600)).isNull();
    assertThat(dated(pair, 301, 601)).isEqualTo(FUTURE_DATE);
    assertThat(dated(pair, 0, 299)).isEqualTo(BAD_LIFETIME);
    assertThat(dated(pair, 0, longest)).isNull();
    assertThat(dated(pair, 0, longest + 1)).isEqualTo(BAD_LIFETIME);
    assertThat(dated(pair, -300, 0)).isNull();
    assertThat(dated(pair, -301, -1)).isEqualTo(EXPIRED);
  }

  @ParameterizedTest
  @EnumSource
  void aKnownIdIsAReplayAndALowerNumberOnlyForWouf(Dialect dialect) {
    Envelope envelope = new Pair(dialect).envelope(PAGE);
    String line = Envelopes.seal(envelope, ALDER, null);
    Sender seen = new Sender(dialect, Set.of(ALDER_KEY), Set.of(), envelope.id()::equals, 0);
    Sender level = new Sender(dialect, Set.of(ALDER_KEY), Set.of(), _ -> false, envelope.seq());

    assertThat(fault(() -> Pair.read(line, seen, NOW))).isEqualTo(REPLAY);
    assertThat(fault(() -> Pair.read(line, level, NOW)))
        .isEqualTo(dialect == Dialect.WOUF ? REPLAY : null);
  }

  @Test
  void oneDialectNeverPassesAsTheOther() {
    assertThat(WOUF.fault(OURS.seal(PAGE))).isEqualTo(OTHER_DIALECT);
    assertThat(OURS.fault(WOUF.seal(PAGE))).isEqualTo(OTHER_DIALECT);
    assertThat(WOUF.fault(OURS.resigned(WOUF.seal(PAGE), ALDER, _ -> {}))).isEqualTo(BAD_SIGNATURE);
    assertThat(OURS.fault(WOUF.resigned(OURS.seal(PAGE), ALDER, _ -> {}))).isEqualTo(BAD_SIGNATURE);
  }

  @ParameterizedTest
  @EnumSource
  void aLineIsReadUpToItsLimit(Dialect dialect) {
    Pair pair = new Pair(dialect);
    String line = pair.seal(PAGE);
    String longest = line + " ".repeat(dialect.maxBytes() - line.getBytes(UTF_8).length);

    assertThat(pair.fault(longest)).isNull();
    assertThat(pair.fault(longest + "}")).isEqualTo(TOO_LARGE);
  }

  @ParameterizedTest
  @EnumSource
  void aGoodSignatureDoesNotMendTheForm(Dialect dialect) {
    Pair pair = new Pair(dialect);
    List<Consumer<ObjectNode>> changes =
        List.of(
            json -> json.put("note", "x"),
            json -> json.remove("exp"),
            json -> json.put("id", "A".repeat(32)),
            json -> json.put("from", "Alder"),
            json -> json.put("to", "birch\n"),
            json -> json.put("seq", 0),
            json -> json.put("seq", 7.0),
            json -> json.put("seq", "7"),
            json -> json.put("at", "2026-12-25T24:00:00Z"),
            json -> json.put("at", "2026-12-26T00:00:00+00:00"));
    for (Consumer<ObjectNode> change : changes) {
      String line = pair.signed(change);
      assertThat(pair.fault(line)).as(line).isEqualTo(MALFORMED);
    }
    assertThat(pair.fault(pair.signed(json -> json.put("type", "order")))).isEqualTo(UNKNOWN_KIND);
  }

  @ParameterizedTest
  @EnumSource
  void whatIsNotOneJsonObjectIsMalformed(Dialect dialect) {
    Pair pair = new Pair(dialect);
    String line = pair.seal(PAGE);
    for (String bad :
        List.of(
            "",
            "[" + line + "]",
            line + line,
            line.substring(0, line.length() - 1),
            line.replace("\"name\"", "\"text\": \"\", \"name\""),
            line.replace("\"api.md\"", "NaN"),
            line.replace("\"api.md\"", "[".repeat(10_000)),
            line.replace("-----\\n", "-----\\n\\n "))) {
      assertThat(pair.fault(bad)).as(bad).isEqualTo(MALFORMED);
    }
    byte[] latin = line.getBytes(ISO_8859_1);
    assertThat(fault(() -> Sealed.parse(latin))).isEqualTo(MALFORMED);
  }

  @Property(tries = 100, seed = "9")
  void anyTextIsRefusedWhenSealedOrArrivesUnchanged(
      @ForAll Dialect dialect, @ForAll @StringLength(max = 8) String text) {
    Pair pair = new Pair(dialect);
    Body body = new Body.Knowledge("a.md", text);
    List<String> sealed = new ArrayList<>();

    if (fault(() -> sealed.add(pair.seal(body))) == null) {
      assertThat(pair.read(sealed.getFirst()).envelope().body()).isEqualTo(body);
    }
  }

  /** Reads an envelope whose bytes, with this added, the real ssh-keygen has signed. */
  private static Opened signedWith(SshKeygen keygen, String kind, Dialect dialect, String added) {
    Members members = Members.parse(new Pair(dialect).seal(PAGE).getBytes(UTF_8));
    byte[] signed = (new String(members.signedBytes(), UTF_8) + added).getBytes(UTF_8);
    members.node().put("sig", keygen.sign(kind, signed, "-n " + dialect.namespace()));
    Sender sender = new Sender(dialect, Set.of(SshKey.parse(keygen.key(kind))), Set.of());
    return Pair.read(Json.write(members.node()), sender, NOW);
  }

  private static EnvelopeFault dated(Pair pair, long at, long exp) {
    return pair.fault(
        pair.signed(json ->
            json.put("at", NOW.plusSeconds(at).toString())
                .put("exp", NOW.plusSeconds(exp).toString())));
  }
}
