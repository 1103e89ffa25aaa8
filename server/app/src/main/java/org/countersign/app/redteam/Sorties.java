package org.countersign.app.redteam;

import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Logger;
import org.countersign.app.Service;
import org.countersign.app.jobs.Chore;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.authority.Authority;
import org.countersign.core.redteam.Baseline;
import org.countersign.core.redteam.ProbeResult;
import org.countersign.core.redteam.RedTeamRun;
import org.countersign.core.redteam.RedTeamRun.Verdict;
import org.countersign.core.redteam.RedTeamView.Timetable;
import org.countersign.core.sandbox.Runner;
import org.countersign.core.schedule.Timing;

/** Starts the red team's runs, one at a time over all replicas, and sees each to its record. */
@Service
public final class Sorties {
  private static final Logger LOG = Logger.getLogger(Sorties.class.getName());
  private static final Duration TICK = Duration.ofSeconds(30);

  private final Chore timer = new Chore("red-team-schedule");
  private final Chore worker = new Chore("red-team");
  private final Set<UUID> underWay = ConcurrentHashMap.newKeySet();
  private final Database database;
  private final Exercise exercise;
  private final Baselines baselines;
  private final Runner runner;
  private final Clock clock;

  @Inject
  Sorties(Database database, Exercise exercise, Baselines baselines, Runner runner, Clock clock) {
    this.database = database;
    this.exercise = exercise;
    this.baselines = baselines;
    this.runner = runner;
    this.clock = clock;
  }

  public void start() {
    timer.repeat(
        TICK,
        TICK,
        () ->
            database
                .inDirectory(tx ->
                    tx.list(
                        "select organisation_id from directory.first_person",
                        row -> row.getObject(1, UUID.class)))
                .forEach(this::tick));
  }

  public void stop() {
    timer.stop();
    worker.stop();
  }

  /** Times that were missed give one run. */
  void tick(UUID organisation) {
    database.run(
        organisation,
        tx -> {
          Instant now = clock.instant();
          underWay.forEach(new RunRows(tx, now)::keepAlive);
          timetable(tx)
              .filter(table -> !table.next().isAfter(now))
              .ifPresent(due -> {
                int claimed =
                    Timing.parse(due.when(), due.zone())
                        .next(now)
                        .map(next ->
                            tx.update(
                                "update red_team_schedule set due_at = ? where due_at <= ?",
                                next,
                                now))
                        .orElseGet(() -> tx.update("delete from red_team_schedule"));
                if (claimed > 0) {
                  begin(tx, Authority.SERVER);
                }
              });
        });
  }

  static Optional<Timetable> timetable(Tx tx) {
    return tx.first(
        "select timing, zone, due_at from red_team_schedule",
        row ->
            new Timetable(
                row.getString(1),
                row.getString(2),
                row.getObject(3, OffsetDateTime.class).toInstant()));
  }

  RedTeamRun begin(Tx tx, String actor) {
    tx.lock("red-team/" + tx.organisation());
    RunRows rows = new RunRows(tx, clock.instant());
    return rows.newest(1).stream()
        .filter(run -> run.verdict() == Verdict.RUNNING)
        .findFirst()
        .orElseGet(() -> {
          UUID organisation = tx.organisation();
          UUID run = rows.add(runner.name(), Exercise.PROBES.size());
          tx.afterCommit(() -> worker.once(() -> perform(organisation, run, actor)));
          return rows.find(run);
        });
  }

  private void perform(UUID organisation, UUID run, String actor) {
    List<ProbeResult> checks = new ArrayList<>();
    underWay.add(run);
    try {
      Baseline baseline = database.call(organisation, baselines::current);
      exercise.run(
          organisation,
          result -> {
            checks.add(baseline.judge(result));
            database.run(organisation, tx -> new RunRows(tx, clock.instant()).save(run, checks));
          });
    } finally {
      underWay.remove(run);
      end(organisation, run, actor);
    }
  }

  /** A ledger that is stopped must not keep the report from the operator. */
  private void end(UUID organisation, UUID id, String actor) {
    try {
      database.run(organisation, tx -> record(tx, ended(tx, id), actor));
    } catch (Refusal refusal) {
      database.run(organisation, tx -> ended(tx, id));
      throw refusal;
    }
  }

  private RedTeamRun ended(Tx tx, UUID id) {
    RunRows rows = new RunRows(tx, clock.instant());
    rows.end(id);
    return rows.find(id);
  }

  private void record(Tx tx, RedTeamRun run, String actor) {
    Map<String, Object> data =
        Map.of(
            "run", run.id().toString(),
            "verdict", run.verdict().word(),
            "runner", run.runner(),
            "counts", run.counts(),
            "findings", run.openFindings().stream().map(ProbeResult::name).toList(),
            "checks", Sha256.hex(Json.write(run.checks())));
    baselines.record(tx, actor, "red-team-ran", data, Map.of());
    baselines.change(
        tx, Authority.SERVER, run.id(), Map.of(), old -> old.tightenedBy(run.checks()));
    if (run.verdict() != Verdict.HELD) {
      LOG.warning(() -> "red team: %s, run %s".formatted(run.verdict().word(), run.id()));
    }
  }
}
