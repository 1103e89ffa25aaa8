package org.countersign.app.team;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.countersign.app.people.Caller;
import org.countersign.app.people.OrganisationRole;
import org.countersign.app.people.Roles;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.text.Printable;

/** Finds teams, and says which of them a caller may see. */
public final class Access {
  private Access() {}

  /** A team that the caller may see. Any other gets the same answer as one that does not exist. */
  public static TeamId team(Tx tx, Caller caller, String name) {
    return find(tx, name)
        .filter(team -> mayRead(tx, caller, team))
        .orElseThrow(() -> {
          List<String> known = visible(tx, caller).stream().map(TeamRow::name).toList();
          return Refusal.notFound(
              "team-unknown",
              "There is no team named '%s'.".formatted(Printable.clip(name, 80)),
              known.isEmpty()
                  ? "Make one with `countersign init` and `countersign apply`."
                  : "Your teams: " + String.join(", ", known) + ".");
        });
  }

  /** A new team has no lock of its own yet, so making one takes this. Take it before any other. */
  public static void lockTeams(Tx tx) {
    tx.lock("teams/" + tx.organisation());
  }

  /** For reading alone. Acts are decided on the ledger's roster. */
  private static Set<TeamRole> roles(Tx tx, TeamId team, UUID person) {
    return Set.copyOf(
        tx.list(
            "select role from team_role where team_id = ? and person_id = ?",
            row -> TeamRole.valueOf(row.getString(1)),
            team.team(),
            person));
  }

  /** To change it, take the team's lock first. */
  public static TeamRow row(Tx tx, TeamId team) {
    return tx.em().find(TeamRow.class, team.team());
  }

  public static Optional<TeamId> find(Tx tx, String name) {
    return tx.first(
        "select id from team where lower(name) = lower(?)",
        row -> new TeamId(tx.organisation(), row.getObject(1, UUID.class)),
        Printable.storable(name));
  }

  public static List<TeamId> all(Tx tx) {
    return tx.list(
        "select id from team order by name",
        row -> new TeamId(tx.organisation(), row.getObject(1, UUID.class)));
  }

  public static List<TeamId> readable(Tx tx, Caller caller) {
    boolean audits = audits(tx, caller);
    return all(tx).stream()
        .filter(team -> caller.reaches(team.team()) && (audits || isOnRoster(tx, caller, team)))
        .toList();
  }

  static List<TeamRow> visible(Tx tx, Caller caller) {
    return readable(tx, caller).stream().map(team -> row(tx, team)).toList();
  }

  private static boolean mayRead(Tx tx, Caller caller, TeamId team) {
    return caller.reaches(team.team()) && (isOnRoster(tx, caller, team) || audits(tx, caller));
  }

  private static boolean audits(Tx tx, Caller caller) {
    return Authority.decide(new Act.Audit(Roles.has(tx, caller, OrganisationRole.AUDITOR)))
        .isEmpty();
  }

  private static boolean isOnRoster(Tx tx, Caller caller, TeamId team) {
    return Authority.decide(new Act.Read(roles(tx, team, caller.person()))).isEmpty();
  }
}
