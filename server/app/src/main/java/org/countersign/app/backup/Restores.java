package org.countersign.app.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.inject.Inject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.countersign.app.Service;
import org.countersign.app.authority.Clearances;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.Deeds;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.keys.PrivateFiles;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Operators;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.Home;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Effect;
import org.countersign.core.authority.Subject;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.backup.Backup;
import org.countersign.core.backup.Restored;
import org.countersign.core.ledger.Chains;
import org.countersign.core.ledger.Entry;
import org.countersign.core.signature.Unverifiable;
import org.countersign.core.text.Printable;

/**
 * The clearance of a restore. It is spent beforehand where there is an installation to ask, and
 * otherwise in the restored one, whose halts stay until then.
 */
@Service
public final class Restores {
  private final Database database;
  private final Decisions decisions;
  private final Operators operators;
  private final Home home;

  @Inject
  Restores(Database database, Decisions decisions, Operators operators, Home home) {
    this.database = database;
    this.decisions = decisions;
    this.operators = operators;
    this.home = home;
  }

  /**
   * For a restore over this home, which the command line then carries out. Returns the clearance's
   * id.
   */
  public String allow(Caller caller, String teamName, String id, String sha256) {
    String clearance =
        database.call(caller.organisation(), tx -> spend(tx, caller, teamName, id, sha256));
    Map<UUID, Leave.Since> teams = new HashMap<>();
    Map<UUID, List<String>> tokens = new HashMap<>();
    for (UUID organisation : database.inDirectory(Gaps::tenants)) {
      database.run(
          organisation,
          tx -> Access.all(tx).forEach(team -> teams.put(team.team(), since(tx, team))));
      tokens.put(organisation, database.call(organisation, Restores::tokens));
    }
    try {
      PrivateFiles.write(
          home.root(),
          home.restoreLeave().getFileName().toString(),
          Json.write(new Leave(sha256, clearance, teams, tokens)).getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return clearance;
  }

  /** For the restore that this installation came from. */
  public Restored accept(Caller caller, String teamName) {
    database.run(
        caller.organisation(),
        tx -> {
          operators.require(tx, caller);
          tx.lock("restore");
          Restored restore =
              Gaps.restore(tx)
                  .filter(last -> last.clearance() == null)
                  .orElseThrow(() ->
                      Refusal.refused(
                          "restore-unknown",
                          "No restore waits for a clearance.",
                          "`countersign backup list` shows the last one."));
          tx.update(
              "update directory.restore set clearance = ?",
              spend(tx, caller, teamName, restore.backup(), restore.sha256()));
        });
    return last().orElseThrow();
  }

  Optional<Restored> last() {
    return database
        .inDirectory(Gaps::restore)
        .map(last ->
            new Restored(
                last.backup(),
                last.sha256(),
                last.madeAt(),
                last.restoredAt(),
                last.clearance(),
                database.inDirectory(Gaps::tenants).stream()
                    .flatMap(organisation -> database.call(organisation, Gaps::of).stream())
                    .toList()));
  }

  private String spend(Tx tx, Caller caller, String teamName, String id, String sha256) {
    operators.require(tx, caller);
    LockedTeam team = decisions.lock(tx, caller, teamName);
    String actor = caller.actor();
    team.require(actor, new Act.Hold(TeamRole.LEAD));
    Function<Act, Optional<Refusal>> inspect =
        use -> team.decide(actor, new Act.Inspect(((Act.UseClearance) use).id()));
    Act.UseClearance use =
        Clearances.best(
                team.standing(),
                act -> inspect.apply(act).isEmpty(),
                Effect.RESTORE,
                Backup.target(id),
                sha256,
                Subject.TEAM)
            .orElse(null);
    Refusal refusal = use == null ? null : inspect.apply(use).orElse(null);
    if (use == null || refusal != null) {
      throw Refusal.refused(
          "clearance-needed",
          "A restore needs a clearance.%s".formatted(refusal == null ? "" : " " + refusal.reason()),
          "Request one with `countersign clearance request --team %s --act restore --target %s --digest %s --reason TEXT`, have it approved, and try again."
              .formatted(
                  Access.row(tx, team.id()).name(),
                  Printable.clip(Backup.target(id), 80),
                  Printable.clip(sha256, 80)));
    }
    if (team.decide(actor, new Act.Proceed(Subject.TEAM)).isEmpty()) {
      team.record(actor, use);
    } else {
      // Nothing is used under a halt. A restore lifts none, so its clearance is ended in this way.
      team.record(actor, new Act.Revoke(use.id()), Map.of("reason", "It has served its restore."));
    }
    team.ledger()
        .append(
            Chains.ORGANISATION,
            "restore-cleared",
            actor,
            Map.of("backup", id, "sha256", sha256, "clearance", use.id()));
    return use.id();
  }

  private static List<String> tokens(Tx tx) {
    return tx.list(
        "select encode(hash, 'hex') from directory.credential where organisation_id = ?",
        row -> row.getString(1),
        tx.organisation());
  }

  private Leave.Since since(Tx tx, TeamId team) {
    try {
      Deeds deeds = new Deeds(tx, team);
      return new Leave.Since(
          decisions.standing(tx, team).openHalts().stream()
              .map(halt ->
                  new Leave.OpenHalt(halt.raised().act(), deeds.text(halt.raised(), "reason")))
              .toList(),
          tx
              .list(
                  "select entry, leaf from ledger_entry where team_id = ? and position(? in entry) > 0 order by leaf",
                  row -> Entry.parse(row.getBytes(1), row.getLong(2)),
                  team.team(),
                  "\"kind\":\"erased\"".getBytes(UTF_8))
              .stream()
              .map(entry ->
                  new Leave.Erased(entry.index(), entry.data().path("target").asString("")))
              .toList());
    } catch (Refusal | Unverifiable _) {
      // A broken ledger may be the very reason for the restore.
      return Leave.Since.NOTHING;
    }
  }
}
