package org.countersign.app.task;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.task.NotesView.State;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.team.TeamSpec;
import org.jspecify.annotations.Nullable;

/** A team's rows of the table {@code evidence_note}, by the task's name. */
record NoteRows(Tx tx, TeamId team) {
  private static final Duration FIRST_PAUSE = Duration.ofSeconds(30);
  private static final int MOST_DOUBLINGS = 7;

  record Row(String task, String repository, State state) {}

  record Due(String task, int failures) {}

  /** Empty for another team's repository, which goes by {@code team/name}. */
  static Optional<RepositorySpec> takingNotes(TeamSpec policy, String repository) {
    return policy.repositories().stream()
        .filter(each -> each.evidenceNotes() && each.name().equalsIgnoreCase(repository))
        .findFirst();
  }

  /** Those that have any, so that the others cost the timer nothing. */
  static List<TeamId> teams(Tx tx) {
    return tx.list(
        "select id from team where exists (select from evidence_note where team_id = team.id)",
        row -> new TeamId(tx.organisation(), row.getObject(1, UUID.class)));
  }

  /** The merged tasks, or that one, in the repositories that take notes. */
  List<Row> list(TeamSpec policy, @Nullable String task) {
    return tx
        .list(
            """
            select 'T-' || task.number, task.repository,
              case when note.number is null then 'NONE' when note.due_at is null then 'STORED'
                when note.failures = 0 then 'WAITING' else 'FAILED' end
            from task left join evidence_note note using (organisation_id, team_id, number)
            where task.team_id = ? and task.state = 'MERGED' and task.number between ? and ?
            order by task.number desc
            """,
            row -> new Row(row.getString(1), row.getString(2), State.valueOf(row.getString(3))),
            team.team(),
            task == null ? 0 : number(task),
            task == null ? Integer.MAX_VALUE : number(task))
        .stream()
        .filter(row -> takingNotes(policy, row.repository()).isPresent())
        .toList();
  }

  void queue(String task, Instant now) {
    tx.update(
        """
        insert into evidence_note (organisation_id, team_id, number, due_at) values (?, ?, ?, ?)
        on conflict (organisation_id, team_id, number) do update set due_at = excluded.due_at, failures = 0
        """,
        team.organisation(),
        team.team(),
        number(task),
        now);
  }

  /**
   * A witness answers after the merge, so the first note lacks its cosignature. Peers are counted,
   * and not keys: one that rotates again and again would have every note rewritten each time.
   */
  void queueNewlyWitnessed(Instant now) {
    tx.update(
        """
        update evidence_note note set due_at = ? where team_id = ? and due_at is null
          and cosignatures < (select count(distinct peer) from cosignature
            where team_id = note.team_id and size > note.merged_leaf)
        """,
        now,
        team.team());
  }

  int cosignaturesOver(long leaf) {
    return tx.one(
        "select count(distinct peer) from cosignature where team_id = ? and size > ?",
        row -> row.getInt(1),
        team.team(),
        leaf);
  }

  /** No other server takes them up before {@code until}. */
  List<Due> claim(Instant now, Instant until, int most) {
    return tx.list(
        """
        with due as materialized (
          select number from evidence_note where team_id = ? and due_at <= ?
          order by due_at, number limit ? for update skip locked)
        update evidence_note set due_at = ? where team_id = ? and number in (select number from due)
        returning 'T-' || number, failures
        """,
        row -> new Due(row.getString(1), row.getInt(2)),
        team.team(),
        now,
        most,
        until,
        team.team());
  }

  void stored(String task, long mergedLeaf, int cosignatures) {
    tx.update(
        "update evidence_note set due_at = null, failures = 0, merged_leaf = ?, cosignatures = ? where team_id = ? and number = ?",
        mergedLeaf,
        cosignatures,
        team.team(),
        number(task));
  }

  void failed(Due due, Instant now) {
    tx.update(
        "update evidence_note set due_at = ?, failures = failures + 1 where team_id = ? and number = ?",
        now.plus(FIRST_PAUSE.multipliedBy(1L << Math.min(due.failures(), MOST_DOUBLINGS))),
        team.team(),
        number(due.task()));
  }

  void forget(String task) {
    tx.update(
        "delete from evidence_note where team_id = ? and number = ?", team.team(), number(task));
  }

  private static int number(String task) {
    return Task.numberOf(task).orElseThrow();
  }
}
