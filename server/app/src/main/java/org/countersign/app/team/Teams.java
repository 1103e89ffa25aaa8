package org.countersign.app.team;

import jakarta.inject.Inject;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.countersign.app.Service;
import org.countersign.app.keys.TeamKeys;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.team.TeamSpec;

/** What can be read about teams. */
@Service
public final class Teams {
  private final Database database;
  private final Ledger ledger;
  private final TeamKeys keys;

  @Inject
  Teams(Database database, Ledger ledger, TeamKeys keys) {
    this.database = database;
    this.ledger = ledger;
    this.keys = keys;
  }

  public List<TeamView> list(Caller caller) {
    return database.call(
        caller.organisation(),
        tx -> Access.visible(tx, caller).stream().map(row -> view(tx, row)).toList());
  }

  public TeamView get(Caller caller, String team) {
    return database.call(
        caller.organisation(), tx -> view(tx, Access.row(tx, Access.team(tx, caller, team))));
  }

  /** The team file as it was last applied. */
  public String definition(Caller caller, String team) {
    return database.call(
        caller.organisation(), tx -> Access.row(tx, Access.team(tx, caller, team)).definition());
  }

  /** The key that verifies the team's evidence, in signed-note form. */
  public String ledgerKey(Caller caller, String team) {
    return database.call(
        caller.organisation(),
        tx -> ledger.currentKey(tx, Access.team(tx, caller, team)).toString());
  }

  /** The key that signs the team's commits, as OpenSSH writes it. */
  public String commitKey(Caller caller, String team) {
    return database.call(
        caller.organisation(), tx -> keys.commitPublicKey(tx, Access.team(tx, caller, team)));
  }

  private static TeamView view(Tx tx, TeamRow row) {
    TeamSpec policy = row.policy();
    Set<String> set = Secrets.names(tx, new TeamId(tx.organisation(), row.id()));
    Set<String> names = new TreeSet<>(set);
    names.addAll(Secrets.namedBy(policy));
    return new TeamView(
        row.name(),
        policy.repositories().stream().map(RepositorySpec::name).toList(),
        policy.bots().stream()
            .map(bot ->
                new TeamView.Bot(bot.name(), bot.role(), bot.harness(), bot.handling().version()))
            .toList(),
        names.stream().map(name -> new TeamView.Secret(name, set.contains(name))).toList(),
        policy.repositories().stream()
            .filter(RepositorySpec::isKept)
            .map(RepositorySpec::name)
            .toList());
  }
}
