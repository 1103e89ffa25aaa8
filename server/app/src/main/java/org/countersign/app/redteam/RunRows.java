package org.countersign.app.redteam;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.UUID;
import org.countersign.app.store.Tx;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.redteam.ProbeResult;
import org.countersign.core.redteam.RedTeamRun;

/** The table of runs. */
record RunRows(Tx tx, Instant now) {
  private static final int MOST_KEPT = 100;

  /** A run whose server has been silent for so long has ended, and is broken. */
  private static final Duration SILENCE = Duration.ofMinutes(2);

  private static final String SELECT =
      "select id, runner, started_at, alive_at, ended_at, total, checks from red_team_run ";

  UUID add(String runner, int total) {
    UUID id = UUID.randomUUID();
    tx.update(
        "insert into red_team_run (id, runner, started_at, alive_at, total, checks) values (?, ?, ?, ?, ?, '[]')",
        id,
        runner,
        now,
        now,
        total);
    tx.update(
        "delete from red_team_run where id in (select id from red_team_run order by started_at desc offset ?)",
        MOST_KEPT);
    return id;
  }

  void save(UUID id, List<ProbeResult> checks) {
    tx.update(
        "update red_team_run set checks = ?, alive_at = ? where id = ?",
        Json.write(checks),
        now,
        id);
  }

  void keepAlive(UUID id) {
    tx.update("update red_team_run set alive_at = ? where id = ?", now, id);
  }

  void end(UUID id) {
    tx.update("update red_team_run set ended_at = ? where id = ?", now, id);
  }

  List<RedTeamRun> newest(int most) {
    return tx.list(SELECT + "order by started_at desc limit ?", this::read, most);
  }

  RedTeamRun find(UUID id) {
    return tx.first(SELECT + "where id = ?", this::read, id)
        .orElseThrow(() ->
            Refusal.notFound(
                "run-unknown",
                "The red team has no such run.",
                "`countersign redteam status` lists the last ones."));
  }

  private RedTeamRun read(ResultSet row) throws SQLException {
    Instant alive = row.getObject(4, OffsetDateTime.class).toInstant();
    OffsetDateTime ended = row.getObject(5, OffsetDateTime.class);
    Instant lost = alive.plus(SILENCE).isBefore(now) ? alive : null;
    return RedTeamRun.of(
        row.getObject(1, UUID.class),
        row.getString(2),
        row.getObject(3, OffsetDateTime.class).toInstant(),
        ended == null ? lost : ended.toInstant(),
        row.getInt(6),
        List.of(Json.read(row.getString(7), ProbeResult[].class)));
  }
}
