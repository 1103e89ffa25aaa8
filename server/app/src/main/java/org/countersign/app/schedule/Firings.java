package org.countersign.app.schedule;

import jakarta.inject.Inject;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.logging.Logger;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.jobs.Job;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.people.Caller;
import org.countersign.app.people.People;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.app.task.Submissions;
import org.countersign.app.task.Tasks;
import org.countersign.app.team.Access;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Authority;
import org.countersign.core.schedule.ScheduleView;
import org.jspecify.annotations.Nullable;

/**
 * Fires a schedule. The task, the entry and the next turn are one transaction, so each time fires
 * once, however often its job runs. Nothing but the clock and a person queues such a job.
 */
@Service
public final class Firings {
  private static final Duration PAUSE = Duration.ofMinutes(5);
  private static final int MOST_TRIES = 12;
  private static final Logger LOG = Logger.getLogger(Firings.class.getName());

  private final Database database;
  private final Decisions decisions;
  private final Ledger ledger;
  private final Submissions submissions;
  private final Tasks tasks;
  private final Turns turns;

  @Inject
  Firings(
      Database database,
      Decisions decisions,
      Ledger ledger,
      Submissions submissions,
      Tasks tasks,
      Turns turns) {
    this.database = database;
    this.decisions = decisions;
    this.ledger = ledger;
    this.submissions = submissions;
    this.tasks = tasks;
    this.turns = turns;
  }

  private record Due(String team, ScheduleRow row, Order order, boolean ownerDisabled) {}

  public void perform(Job job) {
    Due due = database.call(job.team().organisation(), tx -> due(tx, job)).orElse(null);
    if (due == null) {
      return;
    }
    try {
      requireLive(due);
      if (due.order().kind() == ScheduleView.Kind.BRIEF) {
        submit(job, due);
      } else {
        locked(job, team -> record(team, due, null, null));
      }
    } catch (Refusal refusal) {
      locked(
          job,
          team -> {
            if (refusal.kind() == Refusal.Kind.UNAVAILABLE && due.row().tries() < MOST_TRIES) {
              turns.putOff(team, due.row(), decisions.now().plus(PAUSE));
            } else {
              record(team, due, null, refusal);
            }
          });
    }
  }

  private Optional<Due> due(Tx tx, Job job) {
    return row(tx, job)
        .flatMap(row -> {
          List<RecordedEntry> chain = ledger.chain(tx, job.team(), row.chain());
          Order order = chain.isEmpty() ? null : Order.of(chain);
          if (order == null || order.state() != ScheduleView.State.ACTIVE) {
            LOG.warning(
                "The ledger has no active schedule %s, so it does not fire.".formatted(row.name()));
            return Optional.empty();
          }
          return Optional.of(
              new Due(
                  Access.row(tx, job.team()).name(),
                  row,
                  order,
                  People.find(tx, order.owner()).disabled()));
        });
  }

  private static void requireLive(Due due) {
    if (due.order().text().isEmpty() || due.ownerDisabled()) {
      throw Refusal.refused(
          "schedule-orphaned",
          "Its text is erased, or its owner is disabled.",
          "Remove it, and add a new one.");
    }
  }

  private void submit(Job job, Due due) {
    Caller owner = new Caller(job.team().organisation(), due.order().owner());
    String earlier = due.row().last() == null ? null : due.row().last().task();
    if (earlier != null && tasks.get(owner, due.team(), earlier).state().isMoving()) {
      throw Refusal.refused(
          "schedule-overlaps",
          "Its last task, %s, is still under way.".formatted(earlier),
          "If this happens often, choose times that are further apart.");
    }
    submissions.submit(
        owner,
        due.team(),
        due.order().text(),
        due.row().name(),
        false,
        null,
        (team, task) -> {
          if (row(team.tx(), job).isEmpty()) {
            throw Refusal.refused("schedule-fired", "This time has been dealt with.", "");
          }
          record(team, due, task, null);
        });
  }

  /** Only while it is still this job's turn. */
  private void locked(Job job, Consumer<LockedTeam> work) {
    database.run(
        job.team().organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, job.team());
          if (row(tx, job).isPresent()) {
            work.accept(team);
          }
        });
  }

  private static Optional<ScheduleRow> row(Tx tx, Job job) {
    return ScheduleRow.where(
            tx, job.team(), "id = ? and turn = ? and next_at is not null", job.owner(), job.turn())
        .stream()
        .findFirst();
  }

  private void record(LockedTeam team, Due due, @Nullable String task, @Nullable Refusal refusal) {
    ScheduleRow row = due.row();
    Instant time = Objects.requireNonNull(row.next());
    Instant now = decisions.now();
    Map<String, Object> data =
        new HashMap<>(Map.of("schedule", row.name(), "due", time.toString()));
    if (task != null) {
      data.put("task", task);
    }
    if (refusal != null) {
      data.put("code", refusal.code());
    }
    team.ledger()
        .append(
            row.firings(),
            refusal == null ? "schedule-fired" : "schedule-skipped",
            Authority.SERVER,
            data);
    // A brief that fails at each of its times tells its owner once.
    Instant waiting =
        task != null
            ? null
            : refusal != null && row.waitingSince() != null ? row.waitingSince() : now;
    boolean overlaps = refusal != null && refusal.code().equals("schedule-overlaps");
    team.tx()
        .update(
            "update schedule set last_due = ?, last_task = ?, last_problem = ?, waiting_since = ?::timestamptz where id = ?",
            time,
            overlaps ? Objects.requireNonNull(row.last()).task() : task,
            refusal == null ? null : refusal.getMessage(),
            waiting,
            row.id());
    // A clock that is behind must not come to the same time again.
    turns.plan(team, row, due.order().timing(), now.isAfter(time) ? now : time);
  }
}
