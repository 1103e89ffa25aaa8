package org.countersign.app.chat;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Scope;
import org.countersign.app.people.TokenLimits;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Json;
import org.countersign.core.authority.Subject;
import org.countersign.core.chat.Turn;
import org.countersign.core.ledger.SaltedDigest;
import org.countersign.core.team.DataClass;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code chat_turn}.
 *
 * @param caller the person, as they were signed in when they wrote
 * @param data the highest class that the lead may be shown in it
 * @param salt null once its texts are erased
 */
@SuppressWarnings("ArrayRecordComponent") // Rows are never compared.
record TurnRow(TeamId team, Caller caller, DataClass data, byte @Nullable [] salt, Turn view) {
  UUID id() {
    return view.id();
  }

  String chain() {
    return "lead:" + view.id();
  }

  Subject subject() {
    return Subject.TEAM.with(view.bot());
  }

  /** Of all that decides what the lead is asked, and with which rights. */
  String askedDigest() {
    return digest(
        Json.write(
            List.of(
                caller.person(),
                caller.may(Scope.WORK),
                view.conversation(),
                view.bot(),
                data,
                view.message())));
  }

  /** Empty once the turn is erased. */
  String digest(String text) {
    return salt == null ? "" : SaltedDigest.of(salt, text.getBytes(UTF_8));
  }

  static List<TurnRow> where(Tx tx, String rest, Object... parameters) {
    return tx.list(
        "select *, (select coalesce(sum(tokens), 0) from run where run.owner_id = chat_turn.id) as tokens from chat_turn where "
            + rest,
        row -> read(tx, row),
        parameters);
  }

  static TurnRow of(Tx tx, UUID id) {
    return where(tx, "id = ?", id).getFirst();
  }

  private static TurnRow read(Tx tx, ResultSet row) throws SQLException {
    String limits = row.getString("limits");
    byte[] salt = row.getBytes("salt");
    OffsetDateTime ended = row.getObject("ended_at", OffsetDateTime.class);
    return new TurnRow(
        new TeamId(tx.organisation(), row.getObject("team_id", UUID.class)),
        new Caller(
            tx.organisation(),
            row.getObject("person_id", UUID.class),
            limits == null ? null : Json.read(limits, TokenLimits.class)),
        DataClass.valueOf(row.getString("data_class")),
        salt,
        new Turn(
            row.getObject("id", UUID.class),
            row.getObject("conversation_id", UUID.class),
            Turn.State.valueOf(row.getString("state")),
            row.getString("bot"),
            row.getString("message"),
            row.getString("reply"),
            row.getString("reason"),
            Stream.of(row.getString("tools").split(" ", -1))
                .filter(name -> !name.isEmpty())
                .toList(),
            row.getLong("tokens"),
            salt == null,
            row.getObject("asked_at", OffsetDateTime.class).toInstant(),
            ended == null ? null : ended.toInstant()));
  }
}
