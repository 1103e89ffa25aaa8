package org.countersign.app.guard;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.countersign.app.keys.Wrapped;
import org.countersign.app.store.Tx;
import org.countersign.core.Named;
import org.countersign.core.guard.CallView;
import org.countersign.core.guard.GuardRule;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code tool_call}, with what its run and its task add.
 *
 * @param state none until it is on the ledger
 */
record CallRow(
    Question question,
    String task,
    String bot,
    CallView.@Nullable State state,
    Instant askedAt,
    @Nullable Wrapped content,
    boolean abandoned,
    @Nullable String decidedBy,
    @Nullable Instant decidedAt) {
  /** Oldest first. The condition calls the table {@code c}, and its run {@code r}. */
  static List<CallRow> where(Tx tx, String condition, Object... parameters) {
    return tx.list(
        """
        select c.*, r.bot, 'T-' || t.number as task from tool_call c
        join run r on r.id = c.run_id join task t on t.id = r.owner_id
        where %s order by c.asked_at, c.id
        """
            .formatted(condition),
        CallRow::read,
        parameters);
  }

  private static CallRow read(ResultSet row) throws SQLException {
    String state = row.getString("state");
    byte[] wrapped = row.getBytes("wrapped");
    return new CallRow(
        new Question(
            row.getString("id"),
            row.getObject("run_id", UUID.class),
            Stream.of(row.getString("rules").split(" ", -1))
                .flatMap(id -> Named.parse(GuardRule.class, id).stream())
                .toList(),
            row.getString("digest"),
            time(row, "expires_at")),
        row.getString("task"),
        row.getString("bot"),
        state == null ? null : CallView.State.valueOf(state),
        Objects.requireNonNull(time(row, "asked_at")),
        wrapped == null ? null : new Wrapped(row.getString("key_id"), wrapped),
        row.getBoolean("abandoned"),
        row.getString("decided_by"),
        time(row, "decided_at"));
  }

  private static @Nullable Instant time(ResultSet row, String column) throws SQLException {
    OffsetDateTime time = row.getObject(column, OffsetDateTime.class);
    return time == null ? null : time.toInstant();
  }

  /** What has become of a hold that nobody decided, if it can be decided no more. */
  Optional<CallView.State> lapse(Instant now) {
    Instant expiresAt = question.expiresAt();
    if (expiresAt != null && !now.isBefore(expiresAt)) {
      return Optional.of(CallView.State.EXPIRED);
    }
    return abandoned ? Optional.of(CallView.State.WITHDRAWN) : Optional.empty();
  }
}
