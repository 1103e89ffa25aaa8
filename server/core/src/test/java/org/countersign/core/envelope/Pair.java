package org.countersign.core.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.age.AgeIdentity;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.SshKey;
import org.countersign.core.signature.SshSignature;
import org.countersign.core.team.DataClass;
import tools.jackson.databind.node.ObjectNode;

/** The team alder, which writes to the team birch in one dialect. */
record Pair(Dialect dialect) {
  static final Pair WOUF = new Pair(Dialect.WOUF);
  static final Pair OURS = new Pair(Dialect.COUNTERSIGN);
  static final Instant NOW = Instant.parse("2026-12-26T00:00:00Z");
  static final SigningKey ALDER = SigningKey.fromSeed("alder", seed("alder"));
  static final SigningKey CEDAR = SigningKey.fromSeed("cedar", seed("cedar"));
  static final SshKey ALDER_KEY = SshKey.of(ALDER.verifierKey());
  static final SshKey CEDAR_KEY = SshKey.of(CEDAR.verifierKey());
  static final AgeIdentity BIRCH = AgeIdentity.fromSeed(seed("birch"));
  static final Body PAGE = new Body.Knowledge("api.md", "\tGröße → \"a\\b\" </i> 📦\n");
  static final List<Body> FOR_PERSONS =
      List.of(
          PAGE,
          new Body.Brief("T-1", "Task: T-1\nClass: standard\nPaths: src/**\nObjective: Page it.\n"),
          new Body.Question("T-1", "How many?", "20 / 50"),
          new Body.Answer("T-1", "D-3 2026-12-24 T-1 — Fifty\n  Options: 20 / 50\n  Why: Less.\n"),
          body(Kind.RESULT, "task", "T-1", "verdict", "APPROVE 4be91c07"));

  /** A body with these members, and none of the optional ones. */
  static Body body(Kind kind, String... namesAndValues) {
    return Bodies.read(kind, object(namesAndValues));
  }

  static ObjectNode object(String... namesAndValues) {
    ObjectNode json = Json.MAPPER.createObjectNode();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      json.put(namesAndValues[i], namesAndValues[i + 1]);
    }
    return json;
  }

  Envelope envelope(Body body) {
    return Envelope.of(dialect, "alder", "birch", 7, NOW, DataClass.INTERNAL, null, body);
  }

  String seal(Body body) {
    return Envelopes.seal(envelope(body), ALDER, null);
  }

  /** A well signed line that {@link Envelopes#seal} may never write. */
  String signed(Consumer<ObjectNode> change) {
    return resigned(seal(PAGE), ALDER, change);
  }

  String resigned(String line, SigningKey key, Consumer<ObjectNode> change) {
    ObjectNode json = ((ObjectNode) Json.MAPPER.readTree(line)).without("sig");
    change.accept(json);
    return Json.write(
        json.put("sig", SshSignature.sign(Members.canonical(json), dialect.namespace(), key)));
  }

  Opened read(String line) {
    return read(line, new Sender(dialect, Set.of(ALDER_KEY), Set.of()), NOW);
  }

  static Opened read(String line, Sender alder, Instant now) {
    return Envelopes.read(line.getBytes(UTF_8), birch(alder), now);
  }

  static Receiver birch(Sender alder) {
    return new Receiver(
        "birch", List.of(BIRCH), name -> Optional.of(alder).filter(_ -> name.equals("alder")));
  }

  /** Why the line is refused, or null. */
  EnvelopeFault fault(String line) {
    return fault(() -> read(line));
  }

  static EnvelopeFault fault(ThrowingCallable call) {
    Refusal refusal = catchThrowableOfType(Refusal.class, call);
    return refusal == null ? null : EnvelopeFault.of(refusal).orElseThrow();
  }

  private static byte[] seed(String name) {
    return Sha256.of(name.getBytes(UTF_8));
  }
}
