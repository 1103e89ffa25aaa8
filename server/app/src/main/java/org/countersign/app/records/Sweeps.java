package org.countersign.app.records;

import jakarta.inject.Inject;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.file.FileParts;
import org.countersign.app.imports.ExportParts;
import org.countersign.app.jobs.Chore;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.authority.Authority;
import org.countersign.core.ledger.Chains;
import org.countersign.core.records.Retention.Kind;

/**
 * Removes what is past its period. Each batch is one transaction with its ledger entry and reads
 * the period anew, so a sweep may be cut short, and several servers may sweep at once.
 */
@Service
public final class Sweeps {

  private final Chore chore = new Chore("retention");
  private final Database database;
  private final Decisions decisions;

  @Inject
  Sweeps(Database database, Decisions decisions) {
    this.database = database;
    this.decisions = decisions;
  }

  public void start() {
    chore.repeat(Duration.ofMinutes(1), Duration.ofHours(1), this::sweepAll);
  }

  public void stop() {
    chore.stop();
  }

  /** Starts a sweep of the caller's organisation, and does not wait for it. */
  public void request(Caller caller) {
    database.run(caller.organisation(), tx -> Overseers.requireAdmin(tx, caller));
    chore.once(() -> sweep(caller.organisation()));
  }

  void sweepAll() {
    for (UUID id : database.organisations()) {
      chore.attempt(() -> sweep(id));
    }
  }

  void sweep(UUID organisation) {
    database.run(organisation, tx -> FileParts.sweep(tx, decisions.now()));
    database.run(organisation, tx -> ExportParts.sweep(tx, decisions.now()));
    List<TeamId> teams = database.call(organisation, Access::all);
    for (Kind kind : database.call(organisation, Retentions::read).keySet()) {
      if (kind == Kind.READS) {
        database.run(organisation, tx -> removeReads(tx));
      } else {
        // A team whose ledger is stopped must not hold up the others.
        teams.forEach(team -> chore.attempt(() -> sweep(team, kind)));
      }
    }
  }

  private void sweep(TeamId team, Kind kind) {
    boolean more =
        database.call(
            team.organisation(), tx -> due(tx, kind).filter(due -> due.hasAnyIn(team)).isPresent());
    while (more && !chore.isStopped()) {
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
}
