package org.countersign.app.authority;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.Standing;

/** Writes the organisation's open halts into a ledger that was new or unreadable when they came. */
public final class OrganisationHalts {
  private OrganisationHalts() {}

  /** From the ledgers of all teams. */
  public static void inherit(LockedTeam team) {
    adopt(team, Access.all(team.tx()));
  }

  /** Cheap enough for every job, since a table says in which ledgers to look. */
  public static void catchUp(LockedTeam team) {
    Tx tx = team.tx();
    adopt(
        team,
        tx.list(
            """
            select distinct team_id from halt
            where scope = 'organisation' and open and id not in (select id from halt where team_id = ?)
            """,
            row -> new TeamId(tx.organisation(), row.getObject(1, UUID.class)),
            team.id().team()));
  }

  private static void adopt(LockedTeam team, List<TeamId> others) {
    Tx tx = team.tx();
    for (TeamId other : others) {
      for (Halt halt :
          Halts.readable(() -> team.decisions().standing(tx, other))
              .orElse(Standing.EMPTY)
              .openHalts()) {
        if (halt.scope() == Halt.Scope.ORGANISATION && team.standing().halt(halt.id()).isEmpty()) {
          team.record(
              halt.raised().actor(),
              halt.raised().act(),
              Map.of("reason", new Deeds(tx, other).text(halt.raised(), "reason")));
        }
      }
    }
  }
}
