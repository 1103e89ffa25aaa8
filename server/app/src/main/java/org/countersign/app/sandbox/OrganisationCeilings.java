package org.countersign.app.sandbox;

import jakarta.inject.Inject;
import java.util.Map;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Roles;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.Json;
import org.countersign.core.ledger.Chains;
import org.countersign.core.sandbox.Ceiling;
import org.countersign.core.sandbox.Ceilings;
import org.countersign.core.team.CeilingFile;

/**
 * The ceiling over all of an organisation's teams. It lifts no team's own, so the operator sets it
 * alone.
 */
@Service
public final class OrganisationCeilings {
  private final Database database;
  private final Decisions decisions;

  @Inject
  OrganisationCeilings(Database database, Decisions decisions) {
    this.database = database;
    this.decisions = decisions;
  }

  public Ceiling get(Caller caller) {
    return database.call(caller.organisation(), OrganisationCeilings::read);
  }

  /** Replaces it. It holds from each task's next step on. */
  public Ceiling set(Caller caller, Ceiling asked) {
    Ceiling ceiling = CeilingFile.ofOrganisation(CeilingFile.entries(asked));
    String json = Json.write(ceiling);
    return database.call(
        caller.organisation(),
        tx -> {
          Roles.requireAdmin(tx, caller);
          Access.lockTeams(tx);
          tx.update(
              "insert into organisation_ceiling (ceiling) values (?) on conflict (organisation_id) do update set ceiling = excluded.ceiling",
              json);
          for (LockedTeam team : decisions.lockAll(tx, Access.all(tx))) {
            team.ledger()
                .append(
                    Chains.ORGANISATION,
                    "organisation-ceiling-set",
                    caller.actor(),
                    Map.of("ceiling", CeilingFile.entries(ceiling)));
          }
          return ceiling;
        });
  }

  /** The organisation's ceiling, and under it the one of the team's policy as it stands now. */
  public Ceilings over(Tx tx, TeamId team) {
    return overTeams(tx).and(Ceilings.Owner.TEAM, decisions.policy(tx, team).ceiling());
  }

  public static Ceilings overTeams(Tx tx) {
    Ceiling ceiling = read(tx);
    return Ceilings.NONE.and(
        Ceilings.Owner.ORGANISATION, ceiling.equals(Ceiling.NONE) ? null : ceiling);
  }

  private static Ceiling read(Tx tx) {
    return tx.first(
            "select ceiling from organisation_ceiling",
            row -> Json.read(row.getString(1), Ceiling.class))
        .orElse(Ceiling.NONE);
  }
}
