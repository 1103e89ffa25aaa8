package org.countersign.app.schedule;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.schedule.ScheduleView;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** Where a schedule stands. It changes only under the team's lock. */
record ScheduleRow(
    UUID id,
    int number,
    int turn,
    @Nullable Instant next,
    int tries,
    boolean closed,
    ScheduleView.@Nullable Firing last,
    @Nullable Instant waitingSince) {
  static List<ScheduleRow> where(Tx tx, TeamId team, String condition, Object... parameters) {
    return tx.list(
        "select id, number, turn, next_at, tries, closed, last_due, last_task, last_problem, waiting_since from schedule where team_id = ? and (%s) order by number"
            .formatted(condition),
        row -> {
          Instant due = time(row, 7);
          return new ScheduleRow(
              row.getObject(1, UUID.class),
              row.getInt(2),
              row.getInt(3),
              time(row, 4),
              row.getInt(5),
              row.getBoolean(6),
              due == null ? null : new ScheduleView.Firing(due, row.getString(8), row.getString(9)),
              time(row, 10));
        },
        Stream.concat(Stream.of(team.team()), Stream.of(parameters)).toArray());
  }

  static ScheduleRow named(Tx tx, TeamId team, String typed) {
    String digits = typed.strip().replaceFirst("(?i)^S-?", "");
    int number = digits.matches("[0-9]{1,9}") ? Integer.parseInt(digits) : 0;
    return where(tx, team, "number = ?", number).stream()
        .findFirst()
        .orElseThrow(() ->
            Refusal.notFound(
                "schedule-unknown",
                "The team has no schedule %s.".formatted(Printable.quoted(typed)),
                "`countersign schedule list` shows them."));
  }

  String name() {
    return "S-" + number;
  }

  /** What people did to it. */
  String chain() {
    return "schedule:" + name();
  }

  /** Its times have a chain of their own, which nobody has to read to know what it orders. */
  String firings() {
    return "schedule-times:" + name();
  }

  private static @Nullable Instant time(ResultSet row, int column) throws SQLException {
    OffsetDateTime time = row.getObject(column, OffsetDateTime.class);
    return time == null ? null : time.toInstant();
  }
}
