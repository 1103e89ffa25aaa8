package org.countersign.app.jobs;

import jakarta.inject.Inject;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.countersign.app.Service;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.queue.Places;
import org.countersign.core.queue.Priority;
import org.countersign.core.serving.RunnerSettings;
import org.countersign.core.task.QueueWait;
import org.jspecify.annotations.Nullable;

/**
 * The run jobs that wait for a place. The scheduler sees a job only once it is admitted, and the
 * job then keeps its place until it is removed or put off, even while its server is dead.
 */
@Service
public final class RunQueue {
  private static final Instant NEVER = Instant.parse("9999-01-01T00:00:00Z");

  /** A job that was handed back at a faster clock's "now" is not put off. */
  private static final Duration SKEW = Duration.ofSeconds(1);

  // Steps from team to team through the index, and reads no more of a line than could be admitted.
  private static final String HEADS_OF_LINES =
      """
      with recursive teams (id) as (
        (select team_id from directory.run_job where due is not null order by team_id limit 1)
        union all
        select (select team_id from directory.run_job where due is not null and team_id > id order by team_id limit 1)
        from teams where id is not null)
      select id, share.parallel_runs, coalesce(share.served, 'epoch'), task_name, task_instance, first_step, due, urgency
      from teams
      left join directory.run_share share on share.team_id = id
      cross join lateral (
        select task_name, task_instance, first_step, due, urgency from directory.run_job
        where team_id = id and due <= ? order by urgency desc, first_step, due limit ?) head
      """;

  private record Key(String kind, String id) {}

  private record Head(
      UUID team, @Nullable Integer ownLimit, Instant served, Places.Ticket<Key> ticket) {}

  private final Places places;
  private final Clock clock;

  @Inject
  RunQueue(RunnerSettings settings, Clock clock) {
    this.places = new Places(settings.parallelRuns(), settings.parallelRunsPerTeam());
    this.clock = clock;
  }

  int capacity() {
    return places.all();
  }

  void add(Tx tx, Job.Kind kind, Job job, Instant due) {
    tx.update(
        "insert into directory.run_job (task_name, task_instance, execution_time, due, picked, version) values (?, ?, ?, ?, false, 1)",
        kind.word(),
        job.id(),
        NEVER,
        due);
  }

  /** Drops the jobs that wait for a task that has moved on without them. */
  public void withdraw(Tx tx, UUID owner) {
    tx.update("delete from directory.run_job where owner_id = ? and due is not null", owner);
  }

  /** Ranks the task's jobs among those of its team. */
  public void rank(Tx tx, UUID owner, Priority priority) {
    tx.update(
        "update directory.run_job set urgency = ? where owner_id = ? and due is not null",
        priority.urgency(),
        owner);
  }

  /** Copies a team's {@code parallel_runs} to where it can be read outside its organisation. */
  public void limit(Tx tx, TeamId team, @Nullable Integer parallelRuns) {
    tx.update(
        """
        insert into directory.run_share (team_id, parallel_runs) values (?, ?)
        on conflict (team_id) do update set parallel_runs = excluded.parallel_runs
        """,
        team.team(),
        parallelRuns);
  }

  /** Empty unless the task has a job that is due, and no place is free for it. */
  public Optional<QueueWait> waiting(Tx tx, UUID owner) {
    // The job of its last step may not have been removed yet, and is no reason to wait.
    return tx.first(
            """
            select count(other.team_id), count(*) filter (where other.team_id = job.team_id), min(share.parallel_runs)
            from directory.run_job job
            left join directory.run_share share on share.team_id = job.team_id
            left join directory.run_job other on other.due is null and other.owner_id <> job.owner_id
            where job.owner_id = ? and job.due <= ?
            group by job.task_name, job.task_instance
            """,
            row -> places.obstacle(row.getInt(1), row.getInt(2), row.getObject(3, Integer.class)),
            owner,
            clock.instant())
        .flatMap(obstacle -> obstacle);
  }

  /** Gives the free places away. Returns how many. */
  int admit(Tx tx) {
    // A server that vanishes while it holds the lock must not stop the others.
    tx.update("set local idle_in_transaction_session_timeout = '5s'");
    tx.lock("run-queue");
    Instant now = clock.instant();
    // The scheduler has put these off after a failure. One that always fails would keep its place.
    tx.update(
        """
        update directory.run_job set due = execution_time, execution_time = ?, version = version + 1
        where due is null and not picked and execution_time > ?
        """,
        NEVER,
        now.plus(SKEW));
    Map<UUID, Integer> takenBy =
        tx
            .list(
                "select team_id, count(*) from directory.run_job where due is null group by team_id",
                row -> Map.entry(row.getObject(1, UUID.class), row.getInt(2)))
            .stream()
            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    int taken = takenBy.values().stream().mapToInt(Integer::intValue).sum();
    if (taken >= places.all()) {
      return 0;
    }
    int admitted = 0;
    for (Key job :
        places.admit(
            taken, lines(tx, takenBy, now, Math.min(places.all() - taken, places.perTeam())))) {
      admitted += release(tx, job);
    }
    return admitted;
  }

  private static List<Places.Line<Key>> lines(
      Tx tx, Map<UUID, Integer> takenBy, Instant now, int most) {
    Map<UUID, Places.Line<Key>> lines = new LinkedHashMap<>();
    for (Head head : tx.list(HEADS_OF_LINES, RunQueue::head, now, most)) {
      lines
          .computeIfAbsent(
              head.team(),
              team ->
                  new Places.Line<>(
                      head.ownLimit(),
                      takenBy.getOrDefault(team, 0),
                      head.served(),
                      new ArrayList<>()))
          .waiting()
          .add(head.ticket());
    }
    return List.copyOf(lines.values());
  }

  private static Head head(ResultSet row) throws SQLException {
    return new Head(
        row.getObject(1, UUID.class),
        row.getObject(2, Integer.class),
        row.getObject(3, OffsetDateTime.class).toInstant(),
        new Places.Ticket<>(
            new Key(row.getString(4), row.getString(5)),
            row.getInt(8),
            row.getBoolean(6),
            row.getObject(7, OffsetDateTime.class).toInstant()));
  }

  /** Skips a job that is being withdrawn, since to wait for a halt's transaction could deadlock. */
  private static int release(Tx tx, Key job) {
    return tx.update(
        """
        with released as (
          update directory.run_job set execution_time = due, due = null
          where (task_name, task_instance) = (
            select task_name, task_instance from directory.run_job
            where task_name = ? and task_instance = ? for update skip locked)
          returning team_id)
        insert into directory.run_share (team_id, served) select team_id, clock_timestamp() from released
        on conflict (team_id) do update set served = excluded.served
        """,
        job.kind(),
        job.id());
  }
}
