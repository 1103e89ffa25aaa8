package org.countersign.app.authority;

import jakarta.inject.Inject;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.people.Caller;
import org.countersign.app.people.People;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.team.Access;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Roster;
import org.countersign.core.authority.Standing;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.authority.Terms;
import org.countersign.core.request.Changed;
import org.countersign.core.request.RosterView;
import org.countersign.core.signature.SshKey;
import org.countersign.core.text.Printable;

/** Who is in a team, with which roles and SSH keys. Giving needs approval; taking away does not. */
@Service
public final class Rosters {
  private final Database database;
  private final Decisions decisions;
  private final Requests requests;

  @Inject
  Rosters(Database database, Decisions decisions, Requests requests) {
    this.database = database;
    this.decisions = decisions;
    this.requests = requests;
  }

  public RosterView get(Caller caller, String teamName) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, teamName);
          Standing standing = decisions.standing(tx, team);
          Roster roster = standing.roster();
          List<RosterView.Member> members =
              roster.members().keySet().stream()
                  .map(person ->
                      new RosterView.Member(
                          People.idOf(person).orElseThrow(),
                          People.nameOf(tx, person),
                          roster.roles(person).stream().sorted().toList(),
                          roster.keysOf(person).stream()
                              .map(key -> SshKey.parse(key).fingerprint())
                              .sorted()
                              .toList()))
                  .sorted(
                      Comparator.comparing(RosterView.Member::name, String.CASE_INSENSITIVE_ORDER))
                  .toList();
          return new RosterView(
              Access.row(tx, team).name(),
              members,
              standing.rules(),
              standing.openRelaxations(decisions.now()));
        });
  }

  /** Gives the person exactly these roles. With none, they leave the team. */
  public Changed set(Caller caller, String teamName, String person, Set<TeamRole> roles) {
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          UUID id = People.named(tx, person).id();
          String who = new Caller(caller.organisation(), id).actor();
          Terms.Roles change = new Terms.Roles(who, roles.stream().sorted().toList());
          Set<TeamRole> held = team.standing().roster().roles(who);
          if (!held.containsAll(roles)) {
            People.holdEnabled(tx, id);
            return requests.change(team, caller, change, Map.of());
          }
          if (!held.equals(roles)) {
            team.record(caller.actor(), new Act.Enact(change, null));
          }
          return Changed.AT_ONCE;
        });
  }

  /**
   * Asks to add these roles. It waits even in a team of one, since a name is all that was compared.
   */
  public String propose(LockedTeam team, Caller caller, String name, List<TeamRole> roles) {
    UUID id = People.named(team.tx(), name).id();
    People.holdEnabled(team.tx(), id);
    String who = new Caller(caller.organisation(), id).actor();
    List<TeamRole> all =
        Stream.concat(team.standing().roster().roles(who).stream(), roles.stream())
            .distinct()
            .sorted()
            .toList();
    return requests.ask(team, caller, new Terms.Roles(who, all), Map.of());
  }

  /** One of the caller's own public keys. */
  public Changed addKey(Caller caller, String teamName, String publicKey) {
    Terms.Signer signer = new Terms.Signer(caller.actor(), SshKey.parse(publicKey).line());
    return database.call(
        caller.organisation(),
        tx -> requests.change(decisions.lock(tx, caller, teamName), caller, signer, Map.of()));
  }

  public void removeKey(Caller caller, String teamName, String fingerprint) {
    database.run(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          Act.RemoveSigner remove =
              team.standing().roster().keys().entrySet().stream()
                  .flatMap(held ->
                      held.getValue().stream().map(key -> new Act.RemoveSigner(held.getKey(), key)))
                  .filter(
                      each -> SshKey.parse(each.key()).fingerprint().equals(fingerprint.strip()))
                  .findFirst()
                  .orElseThrow(() ->
                      Refusal.notFound(
                          "key-unknown",
                          "The roster has no key %s.".formatted(Printable.quoted(fingerprint)),
                          "Give its fingerprint, as `countersign roster list` prints it."));
          team.record(caller.actor(), remove);
        });
  }
}
