package org.countersign.app.doctor;

import jakarta.inject.Inject;
import java.util.List;
import java.util.stream.Gatherers;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.forge.Forges;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.core.Refusal;
import org.countersign.core.doctor.Check;
import org.countersign.core.team.RepositorySpec;

/** Asks each forge whether its token may write to the repository. It writes nothing. */
@Service
final class ForgesCheckup implements Checkup {
  private static final int AT_ONCE = 8;

  private final AllTeams teams;
  private final Database database;
  private final Decisions decisions;
  private final Forges forges;

  @Inject
  ForgesCheckup(AllTeams teams, Database database, Decisions decisions, Forges forges) {
    this.teams = teams;
    this.database = database;
    this.decisions = decisions;
    this.forges = forges;
  }

  @Override
  public String subject() {
    return "forges";
  }

  @Override
  public List<Check> run(Caller operator) {
    return teams.seenBy(operator).stream()
        .gather(Gatherers.mapConcurrent(AT_ONCE, this::checks))
        .flatMap(List::stream)
        .distinct()
        .toList();
  }

  private List<Check> checks(AllTeams.Team team) {
    try {
      return database
          .call(team.id().organisation(), tx -> decisions.policy(tx, team.id()))
          .repositories()
          .stream()
          .filter(repository -> repository.forge() != null)
          .map(repository -> check(team, repository))
          .toList();
    } catch (Refusal refusal) {
      return List.of(
          Check.notDemonstrated("forge " + team.label(), refusal.reason(), refusal.remedy()));
    }
  }

  private Check check(AllTeams.Team team, RepositorySpec repository) {
    String name = "forge " + team.label() + (team.readable() ? "/" + repository.name() : "");
    try {
      forges.open(team.id(), repository).probe();
      return Check.pass(name, "It answers, and accepts the token.");
    } catch (Refusal refusal) {
      return team.readable()
          ? Check.fail(name, refusal.reason(), refusal.remedy())
          : Check.fail(
              name,
              "It fails with %s for a team that you may not read.".formatted(refusal.code()),
              "Tell that team's admins.");
    }
  }
}
