package org.countersign.app.records;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;
import org.countersign.app.chat.ChatTexts;
import org.countersign.app.file.Attachments;
import org.countersign.app.guard.CallRecords;
import org.countersign.app.lead.DraftRows;
import org.countersign.app.quarantine.EnvelopeContents;
import org.countersign.app.run.Conversations;
import org.countersign.app.run.RunLog;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.records.Retention.Kind;

/** What of one kind is past its period. A preview and a sweep go by the same conditions. */
record Expiring(Tx tx, Kind kind, int days, Instant now) {
  /** So that a team's lock is held only briefly. */
  static final int BATCH = 200;

  /** A halt marks an incident, whose traces somebody may still need. */
  private static final String NOT_HELD = "team_id not in (select team_id from halt where open)";

  /** The start of a day, so that a sweep finds something once a day and not every hour. */
  Instant before() {
    return now.minus(Duration.ofDays(days)).truncatedTo(ChronoUnit.DAYS);
  }

  /** With those that a halt holds, since they go once it is retracted. */
  long count() {
    return tx.one("select count(*) from " + older(), row -> row.getLong(1), before());
  }

  boolean hasAnyIn(TeamId team) {
    return !next(team).isEmpty();
  }

  /** Removes a batch under the team's lock, and returns its size. */
  int remove(TeamId team) {
    List<UUID> batch = next(team);
    for (UUID id : batch) {
      switch (kind) {
        case LOGS -> removeLog(id);
        case PROMPTS -> tx.update("delete from run_launch where run_id = ?", id);
        case ATTACHMENTS -> Attachments.forget(tx, id);
        case CONVERSATIONS -> {
          Conversations.forget(tx, id);
          ChatTexts.erase(tx, id);
          DraftRows.expire(tx, id);
        }
        case GATEWAY -> removeHosts(team, id);
        case ENVELOPES -> EnvelopeContents.erase(tx, id);
        case READS -> throw new IllegalStateException("The read record is the organisation's.");
      }
    }
    return batch.size();
  }

  int removeReads() {
    return tx.update("delete from " + rows(), before());
  }

  private List<UUID> next(TeamId team) {
    return tx.list(
        "select id from %s and team_id = ? limit %d".formatted(rows(), BATCH),
        row -> row.getObject(1, UUID.class),
        before(),
        team.team());
  }

  private String rows() {
    return older() + " and (team_id is null or %s)".formatted(NOT_HELD);
  }

  private String older() {
    return switch (kind) {
      case LOGS ->
          """
          run where ended_at < ? and log_removed_at is null
            and exists (select from run_output o where o.owner_id = run.owner_id and o.run_id = run.id)
          """;
      case PROMPTS ->
          "run where ended_at < ? and exists (select from run_launch l where l.run_id = run.id)";
      case CONVERSATIONS ->
          """
          (select id, team_id, updated_at as at from task where activity is null and id in (select task_id from conversation)
           union all select id, team_id, updated_at from draft where state = 'OPEN'
           union all select id, team_id, ended_at from chat_turn where salt is not null) kept where at < ?
          """;
      case ATTACHMENTS ->
          "task where updated_at < ? and activity is null and id in (select task_id from attachment)";
      case GATEWAY -> "run where ended_at < ? and hosts <> '[]'";
      case ENVELOPES -> EnvelopeContents.KEPT + " where at < ?";
      case READS -> "read_record where at < ?";
    };
  }

  private void removeLog(UUID run) {
    UUID owner =
        tx.one(
            "update run set log_removed_at = ? where id = ? returning owner_id",
            row -> row.getObject(1, UUID.class),
            now,
            run);
    CallRecords.forgetOfRun(tx, run);
    RunLog.replace(
        tx,
        owner,
        run,
        "This log was removed on %s, at the end of the organisation's retention period."
            .formatted(LocalDate.ofInstant(now, ZoneOffset.UTC)));
  }

  /** The run's last entry has the same decisions as a text, which can go as in an erasure. */
  private void removeHosts(TeamId team, UUID run) {
    String chain =
        tx.one(
            """
            update run set hosts = '[]', notes = (notes::jsonb || to_jsonb(?::text))::text where id = ?
            returning coalesce((select 'task:T-' || number from task where task.id = run.owner_id),
              case kind when 'LEAD' then 'lead:' else 'check:' end || owner_id)
            """,
            row -> row.getString(1),
            "The hosts that this run asked for were removed at the end of the retention period.",
            run);
    tx.update(
        """
        delete from ledger_text where team_id = ? and name = 'hosts' and leaf = any (array(
          select leaf from ledger_entry where team_id = ? and chain = ? and position(convert_to(?, 'UTF8') in entry) > 0))
        """,
        team.team(),
        team.team(),
        chain,
        "\"run\":\"" + run + "\"");
  }
}
