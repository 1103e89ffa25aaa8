package org.countersign.app.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import org.countersign.app.keys.KeyPurpose;
import org.countersign.app.keys.Wrapped;
import org.countersign.app.keys.WrappingKeys;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The table in which a lead's calls go from a gateway to the server, and their answers back. Both
 * are wrapped for their run, so the database's owner can neither read nor make one.
 */
public record LeadCalls(Database database, WrappingKeys keys, UUID organisation, UUID turn) {
  /** What the lead asks: without a tool, for the list of them. */
  public record Call(UUID id, @Nullable String tool, JsonNode arguments) {}

  private record Stored(UUID id, Wrapped content) {}

  /** {@code goesOn} must keep the run from ending until its transaction has. */
  void ask(Call call, Predicate<Tx> goesOn) {
    Wrapped wrapped = wrap("call", call.id(), call);
    database.run(
        organisation,
        tx -> {
          requireGoing(tx, goesOn);
          tx.update(
              "insert into lead_call (owner_id, id, key_id, wrapped) values (?, ?, ?, ?)",
              turn,
              call.id(),
              wrapped.keyId(),
              wrapped.bytes());
        });
  }

  Optional<JsonNode> answerTo(Call call, Predicate<Tx> goesOn) {
    return database.call(
        organisation,
        tx -> {
          requireGoing(tx, goesOn);
          return tx.first(
              "select answer_key_id, answer from lead_call where owner_id = ? and id = ? and answer is not null",
              row ->
                  unwrap(
                      "answer",
                      call.id(),
                      new Wrapped(row.getString(1), row.getBytes(2)),
                      JsonNode.class),
              turn,
              call.id());
        });
  }

  /** Those without an answer. One that no gateway of this turn wrote is left out. */
  public List<Call> open() {
    return database
        .call(
            organisation,
            tx ->
                tx.list(
                    "select id, key_id, wrapped from lead_call where owner_id = ? and answer is null",
                    row ->
                        new Stored(
                            row.getObject(1, UUID.class),
                            new Wrapped(row.getString(2), row.getBytes(3))),
                    turn))
        .stream()
        .flatMap(stored -> opened(stored).stream())
        .toList();
  }

  public void answer(Call call, JsonNode result) {
    Wrapped wrapped = wrap("answer", call.id(), result);
    var _ =
        database.insist(
            organisation,
            tx ->
                tx.update(
                    "update lead_call set answer_key_id = ?, answer = ? where owner_id = ? and id = ?",
                    wrapped.keyId(),
                    wrapped.bytes(),
                    turn,
                    call.id()));
  }

  public static void clear(Tx tx, UUID turn) {
    tx.update("delete from lead_call where owner_id = ?", turn);
  }

  private Optional<Call> opened(Stored stored) {
    try {
      return Optional.of(unwrap("call", stored.id(), stored.content(), Call.class));
    } catch (Refusal altered) {
      return Optional.empty();
    }
  }

  private static void requireGoing(Tx tx, Predicate<Tx> goesOn) {
    if (!goesOn.test(tx)) {
      throw Refusal.refused("turn-over", "The run has been stopped.", "");
    }
  }

  private Wrapped wrap(String what, UUID id, Object value) {
    return keys.wrap(KeyPurpose.PROVIDER, Json.write(value).getBytes(UTF_8), context(what, id));
  }

  private <T> T unwrap(String what, UUID id, Wrapped wrapped, Class<T> type) {
    return Json.read(
        new String(keys.unwrap(KeyPurpose.PROVIDER, wrapped, context(what, id)), UTF_8), type);
  }

  private String context(String what, UUID id) {
    return "lead-%s/%s/%s/%s".formatted(what, organisation, turn, id);
  }
}
