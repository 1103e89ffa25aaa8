package org.countersign.app.guard;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import org.countersign.app.keys.KeyPurpose;
import org.countersign.app.keys.Wrapped;
import org.countersign.app.keys.WrappingKeys;
import org.countersign.core.Json;
import org.countersign.core.guard.GuardRule;
import org.countersign.core.guard.Judgement;
import org.countersign.core.guard.ShownCall;
import org.countersign.core.ledger.SaltedDigest;
import org.jspecify.annotations.Nullable;

/**
 * What a gateway has asked. Its content and its leave are wrapped for all of this, so that the
 * database's owner can neither show a person another call nor say yes in their place.
 *
 * @param expiresAt none if a rule denies it
 */
record Question(
    String id, UUID run, List<GuardRule> rules, String digest, @Nullable Instant expiresAt) {
  /** The salt is in hex. */
  private record Content(ShownCall call, String salt) {}

  /** A new question with its content. */
  record Asked(Question question, Wrapped content) {}

  static Asked of(
      WrappingKeys keys,
      UUID run,
      Judgement judgement,
      ShownCall call,
      @Nullable Instant expiresAt) {
    byte[] salt = SaltedDigest.newSalt();
    Question question =
        new Question(
            "TC-" + HexFormat.of().formatHex(SaltedDigest.newSalt(), 0, 5),
            run,
            judgement.rules(),
            SaltedDigest.of(salt, Json.write(call).getBytes(UTF_8)),
            expiresAt == null ? null : expiresAt.truncatedTo(ChronoUnit.SECONDS));
    byte[] content = Json.write(new Content(call, HexFormat.of().formatHex(salt))).getBytes(UTF_8);
    return new Asked(question, keys.wrap(KeyPurpose.PROVIDER, content, question.context("call")));
  }

  ShownCall open(WrappingKeys keys, Wrapped content) {
    byte[] json = keys.unwrap(KeyPurpose.PROVIDER, content, context("call"));
    return Json.read(new String(json, UTF_8), Content.class).call();
  }

  Wrapped leave(WrappingKeys keys) {
    return keys.wrap(KeyPurpose.PROVIDER, new byte[0], context("leave"));
  }

  /** Refuses unless a server gave this leave, for this question. */
  void requireLeave(WrappingKeys keys, Wrapped leave) {
    var _ = keys.unwrap(KeyPurpose.PROVIDER, leave, context("leave"));
  }

  List<String> ruleIds() {
    return rules.stream().map(GuardRule::word).toList();
  }

  private String context(String what) {
    return "%s/%s/%s/%s/%s/%s".formatted(what, run, id, ruleIds(), digest, expiresAt);
  }
}
