package org.countersign.app.team;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.countersign.app.people.Caller;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.text.Printable;

/** Gathers the facts about a caller and a team, and puts them to the {@link Authority}. */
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

  public static void require(Tx tx, Caller caller, TeamId team, Function<Set<TeamRole>, Act> act) {
    Authority.require(act.apply(roles(tx, team, caller.person())));
  }

  public static Set<TeamRole> roles(Tx tx, TeamId team, UUID person) {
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

  static Optional<TeamId> find(Tx tx, String name) {
    return tx.first(
        "select id from team where lower(name) = lower(?)",
        row -> new TeamId(tx.organisation(), row.getObject(1, UUID.class)),
        Printable.storable(name));
  }

  static List<TeamRow> visible(Tx tx, Caller caller) {
    return tx
        .list(
            "select id from team order by name",
            row -> new TeamId(tx.organisation(), row.getObject(1, UUID.class)))
        .stream()
        .filter(team -> mayRead(tx, caller, team))
        .map(team -> row(tx, team))
        .toList();
  }

  private static boolean mayRead(Tx tx, Caller caller, TeamId team) {
    return Authority.decide(new Act.Read(roles(tx, team, caller.person()))).isEmpty();
  }
}
