package org.countersign.app.oidc;

import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.authority.Requests;
import org.countersign.app.people.Caller;
import org.countersign.app.people.PeopleRecord;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.Named;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Request;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.authority.Terms;
import org.countersign.core.serving.Seat;

/**
 * Carries a person's groups to the teams' rosters. A new group only asks for its role, and an
 * approver decides. A lost group takes its role away at once.
 */
@Service
final class GroupRosters {
  private static final String ACTOR = Authority.IDENTITY_PROVIDER;

  private final Database database;
  private final Decisions decisions;
  private final Requests requests;
  private final PeopleRecord record;

  @Inject
  GroupRosters(Database database, Decisions decisions, Requests requests, PeopleRecord record) {
    this.database = database;
    this.decisions = decisions;
    this.requests = requests;
    this.record = record;
  }

  /** Each team has a transaction of its own. What fails is tried again with the next token. */
  void follow(Caller person, List<Seat> seats, Predicate<Tx> stillNewest) {
    database
        .call(person.organisation(), tx -> changed(tx, person, seats))
        .forEach((team, wanted) -> {
          try {
            database.run(
                person.organisation(),
                tx -> {
                  LockedTeam locked = decisions.lock(tx, team);
                  if (stillNewest.test(tx)) {
                    follow(locked, person, wanted);
                  }
                });
          } catch (Refusal refusal) {
            database.run(person.organisation(), tx -> noteStuck(tx, team, person));
          }
        });
  }

  private void follow(LockedTeam team, Caller person, Set<TeamRole> wanted) {
    Tx tx = team.tx();
    Set<TeamRole> before = asked(tx, person).getOrDefault(team.id(), Set.of());
    Set<TeamRole> gained = EnumSet.noneOf(TeamRole.class);
    wanted.stream().filter(role -> !before.contains(role)).forEach(gained::add);
    List<TeamRole> taken =
        before.stream().filter(role -> !wanted.contains(role) && take(team, person, role)).toList();
    if (gained.isEmpty() && taken.isEmpty()) {
      return;
    }
    for (TeamRole role : taken) {
      tx.update(
          "delete from group_role where person_id = ? and team_id = ? and role = ?",
          person.person(),
          team.id().team(),
          role.name());
    }
    for (TeamRole role : gained) {
      tx.update(
          "insert into group_role (person_id, team_id, role) values (?, ?, ?)",
          person.person(),
          team.id().team(),
          role.name());
    }
    withdraw(team, person).stream().filter(wanted::contains).forEach(gained::add);
    Set<TeamRole> held = team.standing().roster().roles(person.actor());
    if (!held.containsAll(gained)) {
      gained.addAll(held);
      requests.ask(team, ACTOR, new Terms.Roles(person.actor(), List.copyOf(gained)), reason());
    }
  }

  /** Returns false for the team's last admin or approver, who stays until there is another. */
  private boolean take(LockedTeam team, Caller person, TeamRole role) {
    Set<TeamRole> held = team.standing().roster().roles(person.actor());
    if (!held.contains(role)) {
      return true;
    }
    Act.Enact narrowing =
        new Act.Enact(
            new Terms.Roles(
                person.actor(), held.stream().filter(each -> each != role).sorted().toList()),
            null);
    if (team.decide(ACTOR, narrowing).isPresent()) {
      noteStuck(team.tx(), team.id(), person);
      return false;
    }
    team.record(ACTOR, narrowing, reason());
    return true;
  }

  /**
   * A request names all of a person's roles, so none may outlive a change. Returns what they named.
   */
  private List<TeamRole> withdraw(LockedTeam team, Caller person) {
    List<TeamRole> named = new ArrayList<>();
    for (Request request : team.standing().requests()) {
      if (request.requester().equals(ACTOR)
          && request.state(decisions.now()) == Request.State.PENDING
          && request.terms() instanceof Terms.Roles terms
          && terms.person().equals(person.actor())) {
        team.record(ACTOR, new Act.Decline(request.id()), reason());
        named.addAll(terms.roles());
      }
    }
    return named;
  }

  private void noteStuck(Tx tx, TeamId team, Caller person) {
    record.addOnceADay(
        tx, PeopleRecord.Kind.ROSTER_UNCHANGED, person.person(), Access.row(tx, team).name());
  }

  private static Map<TeamId, Set<TeamRole>> changed(Tx tx, Caller person, List<Seat> seats) {
    Map<TeamId, Set<TeamRole>> asked = asked(tx, person);
    Map<TeamId, Set<TeamRole>> wanted = new HashMap<>();
    asked.keySet().forEach(team -> wanted.put(team, EnumSet.noneOf(TeamRole.class)));
    for (Seat seat : seats) {
      if (seat.team() != null) {
        TeamRole role =
            Named.parse(TeamRole.class, Objects.requireNonNull(seat.role())).orElseThrow();
        Access.find(tx, seat.team())
            .ifPresent(team ->
                wanted.computeIfAbsent(team, _ -> EnumSet.noneOf(TeamRole.class)).add(role));
      }
    }
    wanted.entrySet().removeIf(team -> team.getValue().equals(asked.get(team.getKey())));
    return wanted;
  }

  private static Map<TeamId, Set<TeamRole>> asked(Tx tx, Caller person) {
    return tx
        .list(
            "select team_id, role from group_role where person_id = ?",
            row ->
                Map.entry(
                    new TeamId(tx.organisation(), row.getObject(1, UUID.class)),
                    TeamRole.valueOf(row.getString(2))),
            person.person())
        .stream()
        .collect(
            Collectors.groupingBy(
                Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toSet())));
  }

  private static Map<String, String> reason() {
    return Requests.reason("Their groups at the identity provider have changed.");
  }
}
