package org.countersign.app.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.keys.KeyPurpose;
import org.countersign.app.keys.Wrapped;
import org.countersign.app.keys.WrappingKeys;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;

/** Remembers for a day how each request with a key was answered, so that it acts at most once. */
@Service
final class IdempotencyKeys {
  static final Duration KEPT = Duration.ofDays(1);
  private static final String ITS_ROW = " where person_id = ? and hash = ?";

  /** {@code request} is a digest of all that makes two requests the same. */
  record Use(Caller caller, String key, String request) {
    Use {
      if (!key.matches("[!-~]{1,200}")) {
        throw Refusal.badInput(
            "bad-request",
            "An idempotency key has 1 to 200 ASCII characters, and no space.",
            "Send a random UUID.");
      }
    }

    private byte[] hash() {
      return Sha256.of(key.getBytes(UTF_8));
    }

    private String context() {
      return "answer/%s/%s/%s".formatted(caller.organisation(), caller.person(), key);
    }
  }

  record Answer(int status, String type, String body) {}

  private record Kept(String request, Answer answer) {}

  private final Database database;
  private final WrappingKeys keys;
  private final Clock clock;

  @Inject
  IdempotencyKeys(Database database, WrappingKeys keys, Clock clock) {
    this.database = database;
    this.keys = keys;
    this.clock = clock;
  }

  /** Returns the earlier answer. Without one the key is now taken, and the request may run. */
  Optional<Answer> claim(Use use) {
    UUID person = use.caller().person();
    return database.call(
        use.caller().organisation(),
        tx -> {
          tx.update(
              "delete from idempotency_key where created_at < ?", clock.instant().minus(KEPT));
          if (tx.update(
                  "insert into idempotency_key (person_id, hash, created_at) values (?, ?, ?) on conflict do nothing",
                  person,
                  use.hash(),
                  clock.instant())
              == 1) {
            return Optional.empty();
          }
          Wrapped wrapped =
              tx.first(
                      "select key_id, answer from idempotency_key"
                          + ITS_ROW
                          + " and answer is not null",
                      row -> new Wrapped(row.getString(1), row.getBytes(2)),
                      person,
                      use.hash())
                  .orElseThrow(() ->
                      Refusal.refused(
                          "idempotency-key-busy",
                          "The first request with this key has not ended, or its server stopped.",
                          "Try again shortly. If this stays, look whether it took effect before you use a new key."));
          Kept kept =
              Json.read(
                  new String(keys.unwrap(KeyPurpose.ANSWER, wrapped, use.context()), UTF_8),
                  Kept.class);
          if (!kept.request().equals(use.request())) {
            throw Refusal.badInput(
                "idempotency-key-reused",
                "This key was used for another request.",
                "Give each request a key of its own.");
          }
          return Optional.of(kept.answer());
        });
  }

  /** A refused request has not acted, so its key is free again. After a fault, nobody knows. */
  void settle(Use use, Answer answer) {
    UUID person = use.caller().person();
    database.run(
        use.caller().organisation(),
        tx -> {
          if (answer.status() / 100 == 4) {
            tx.update("delete from idempotency_key" + ITS_ROW, person, use.hash());
          } else {
            Wrapped wrapped =
                keys.wrap(
                    KeyPurpose.ANSWER,
                    Json.write(new Kept(use.request(), answer)).getBytes(UTF_8),
                    use.context());
            tx.update(
                "update idempotency_key set key_id = ?, answer = ?" + ITS_ROW,
                wrapped.keyId(),
                wrapped.bytes(),
                person,
                use.hash());
          }
        });
  }
}
