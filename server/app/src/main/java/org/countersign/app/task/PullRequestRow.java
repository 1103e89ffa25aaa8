package org.countersign.app.task;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.countersign.app.jobs.JobAbandoned;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Json;
import org.jspecify.annotations.Nullable;

/** A task's row of the table {@code pull_request}. */
record PullRequestRow(Tx tx, TeamId team, int task) {
  /** Those that want a look, also because the server that took one has died. */
  static List<PullRequestRow> due(Tx tx, Instant now) {
    return tx.list(
        "select team_id, number from pull_request where claim is null and due_at <= ? or claim is not null and claimed_until < ?",
        row ->
            new PullRequestRow(
                tx, new TeamId(tx.organisation(), row.getObject(1, UUID.class)), row.getInt(2)),
        now,
        now);
  }

  /** By its number on the forge, and only while it is followed. */
  static void queueFollowed(Tx tx, TeamId team, long pullRequest, Instant now) {
    tx.update(
        """
        update pull_request set due_at = least(due_at, ?) where team_id = ?
          and (due_at is not null or claim is not null) and (mirror::json #>> '{opened,number}')::bigint = ?
        """,
        now,
        team.team(),
        pullRequest);
  }

  void create() {
    tx.update(
        "insert into pull_request (organisation_id, team_id, number) values (?, ?, ?) on conflict do nothing",
        team.organisation(),
        team.team(),
        task);
  }

  /** Returns whether the task has a row. */
  boolean queue(Instant now) {
    return tx.update(
            "update pull_request set due_at = ? where team_id = ? and number = ?",
            now,
            team.team(),
            task)
        > 0;
  }

  Optional<Mirror> mirror() {
    return tx.first(
        "select mirror from pull_request where team_id = ? and number = ? and mirror is not null",
        row -> Json.read(row.getString(1), Mirror.class),
        team.team(),
        task);
  }

  /** Lets one at a time talk to the forge, so that an old status cannot overtake a new one. */
  boolean claim(UUID claim, Instant now, Instant until) {
    return tx.update(
            """
            update pull_request set claim = ?, claimed_until = ?
            where team_id = ? and number = ? and (claim is null or claim = ? or claimed_until < ?)
            """,
            claim,
            until,
            team.team(),
            task,
            claim,
            now)
        > 0;
  }

  /** Before a visit reads the task, so that a later change is queued again. */
  void unqueue() {
    tx.update(
        "update pull_request set due_at = null where team_id = ? and number = ?",
        team.team(),
        task);
  }

  void keep(UUID claim, Mirror mirror) {
    String sql =
        "update pull_request set mirror = ? where team_id = ? and number = ? and claim = ?";
    if (tx.update(sql, Json.write(mirror), team.team(), task, claim) == 0) {
      throw new JobAbandoned("Another server has taken the pull request over.");
    }
  }

  int failures() {
    return tx.one(
        "select failures from pull_request where team_id = ? and number = ?",
        row -> row.getInt(1),
        team.team(),
        task);
  }

  /** Returns whether it was queued meanwhile. */
  boolean release(UUID claim, int failures, @Nullable Instant next, Instant now) {
    return tx.first(
            """
            update pull_request set claim = null, claimed_until = null, failures = ?,
              due_at = least(due_at, ?::timestamptz)
            where team_id = ? and number = ? and claim = ? returning due_at <= ?
            """,
            row -> row.getBoolean(1),
            failures,
            next,
            team.team(),
            task,
            claim,
            now)
        .orElse(false);
  }
}
