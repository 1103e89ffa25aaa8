package org.countersign.app.records;

import jakarta.inject.Inject;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.file.FileParts;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Authority;
import org.countersign.core.ledger.Chains;
import org.countersign.core.records.Retention.Kind;

/**
 * Removes what is past its period. Each batch is one transaction with its ledger entry and reads
 * the period anew, so a sweep may be cut short, and several servers may sweep at once.
 */
@Service
public final class Sweeps {
  private static final Logger LOG = Logger.getLogger(Sweeps.class.getName());

  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().daemon().name("retention").factory());
  private final Database database;
  private final Decisions decisions;

  @Inject
  Sweeps(Database database, Decisions decisions) {
    this.database = database;
    this.decisions = decisions;
  }

  public void start() {
    var _ = timer.scheduleWithFixedDelay(() -> logged(this::sweepAll), 1, 60, TimeUnit.MINUTES);
  }

  public void stop() {
    timer.shutdownNow();
  }

  /** Starts a sweep of the caller's organisation, and does not wait for it. */
  public void request(Caller caller) {
    database.run(caller.organisation(), tx -> Overseers.requireAdmin(tx, caller));
    timer.execute(() -> logged(() -> sweep(caller.organisation())));
  }

  void sweepAll() {
    for (UUID id : database.organisations()) {
      logged(() -> sweep(id));
    }
  }

  void sweep(UUID organisation) {
    database.run(organisation, tx -> FileParts.sweep(tx, decisions.now()));
    List<TeamId> teams = database.call(organisation, Access::all);
    for (Kind kind : database.call(organisation, Retentions::read).keySet()) {
      if (kind == Kind.READS) {
        database.run(organisation, tx -> removeReads(tx));
      } else {
        // A team whose ledger is stopped must not hold up the others.
        teams.forEach(team -> logged(() -> sweep(team, kind)));
      }
    }
  }

  private void sweep(TeamId team, Kind kind) {
    boolean more =
        database.call(
            team.organisation(), tx -> due(tx, kind).filter(due -> due.hasAnyIn(team)).isPresent());
    while (more && !timer.isShutdown()) {
      more = database.call(team.organisation(), tx -> removeBatch(decisions.lock(tx, team), kind));
    }
  }

  private boolean removeBatch(LockedTeam team, Kind kind) {
    Expiring due = due(team.tx(), kind).orElse(null);
    if (due == null) {
      return false;
    }
    int removed = due.remove(team.id());
    if (removed > 0) {
      record(team, due, removed);
    }
    return removed == Expiring.BATCH;
  }

  /** The record is not signed, so each ledger says when it was cut. */
  private void removeReads(Tx tx) {
    Access.lockTeams(tx);
    Expiring due = due(tx, Kind.READS).orElse(null);
    int removed = due == null ? 0 : due.removeReads();
    if (due != null && removed > 0) {
      decisions.lockAll(tx, Access.all(tx)).forEach(team -> record(team, due, removed));
    }
  }

  private Optional<Expiring> due(Tx tx, Kind kind) {
    return Optional.ofNullable(Retentions.read(tx).get(kind))
        .map(days -> new Expiring(tx, kind, days, decisions.now()));
  }

  private static void record(LockedTeam team, Expiring due, int removed) {
    team.ledger()
        .append(
            Chains.ORGANISATION,
            "retention-applied",
            Authority.SERVER,
            Map.of(
                "what", due.kind().word(), "before", due.before().toString(), "removed", removed));
  }

  private static void logged(Runnable work) {
    try {
      work.run();
    } catch (Refusal stopped) {
      LOG.warning("Retention is left for the next sweep. " + stopped.getMessage());
    } catch (RuntimeException failure) {
      LOG.log(Level.WARNING, "Retention is left for the next sweep.", failure);
    }
  }
}
