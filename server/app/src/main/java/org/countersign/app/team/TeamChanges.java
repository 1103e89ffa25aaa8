package org.countersign.app.team;

import jakarta.inject.Inject;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.LockedLedger;
import org.countersign.app.people.Caller;
import org.countersign.app.people.People;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Json;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.ledger.Chains;
import org.countersign.core.team.Applied;
import org.countersign.core.team.TeamFile;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.text.Printable;
import org.countersign.core.text.TextFile;
import org.jspecify.annotations.Nullable;

/** Creates and updates teams from team files. */
@Service
public final class TeamChanges {
  private final Database database;
  private final Ledger ledger;
  private final Secrets secrets;
  private final Warnings warnings;
  private final Clock clock;

  @Inject
  TeamChanges(Database database, Ledger ledger, Secrets secrets, Warnings warnings, Clock clock) {
    this.database = database;
    this.ledger = ledger;
    this.secrets = secrets;
    this.warnings = warnings;
    this.clock = clock;
  }

  /**
   * Applies a team file.
   *
   * @param directory what relative paths in the file start from
   */
  public Applied apply(
      Caller caller, String text, String fileName, @Nullable Path directory, boolean dryRun) {
    TeamSpec policy = TeamFile.parse(text, fileName, directory);
    String definition = Printable.storable(TextFile.normalise(text));
    return database.call(
        caller.organisation(),
        tx -> {
          // A team file names the server's own folders and addresses.
          Authority.require(new Act.Operate(People.find(tx, caller.person()).operator()));
          // A new team has no lock of its own yet.
          tx.lock("teams/" + caller.organisation());
          TeamId team = Access.find(tx, policy.name()).orElse(null);
          TeamSpec old = null;
          if (team != null) {
            ledger.lock(tx, team);
            Access.require(tx, caller, team, Act.Configure::new);
            old = Access.row(tx, team).policy();
          }
          Set<String> set = team == null ? Set.of() : Secrets.names(tx, team);
          boolean changed = old == null || !Json.write(old).equals(Json.write(policy));
          if (!dryRun) {
            TeamId stored = team == null ? create(tx, caller, definition, policy) : team;
            Access.row(tx, stored).redefine(definition, policy);
            if (changed) {
              adopt(tx, caller, stored, policy);
            }
          }
          return new Applied(
              policy.name(),
              team == null,
              changed,
              dryRun,
              TeamSpec.differences(old, policy),
              Secrets.namedBy(policy).stream().filter(name -> !set.contains(name)).toList(),
              warnings.about(policy));
        });
  }

  private TeamId create(Tx tx, Caller caller, String definition, TeamSpec policy) {
    TeamRow row = new TeamRow(definition, policy, clock.instant());
    tx.em().persist(row);
    TeamId team = new TeamId(caller.organisation(), row.id());
    for (TeamRole role : TeamRole.values()) {
      tx.update(
          "insert into team_role (team_id, person_id, role) values (?, ?, ?)",
          team.team(),
          caller.person(),
          role.name());
    }
    ledger.create(tx, team, caller.actor());
    List<String> roles = Stream.of(TeamRole.values()).map(TeamRole::word).toList();
    ledger
        .lock(tx, team)
        .append(
            Chains.AUTHORITY,
            "roster-changed",
            caller.actor(),
            Map.of("person", caller.actor(), "roles", roles),
            Map.of());
    return team;
  }

  private void adopt(Tx tx, Caller caller, TeamId team, TeamSpec policy) {
    LockedLedger locked = ledger.lock(tx, team);
    secrets.rewrap(tx, team, policy);
    locked.append(
        Chains.AUTHORITY,
        "policy-applied",
        caller.actor(),
        Map.of("policy", Frozen.keep(tx, team, policy)),
        Map.of());
  }
}
