package org.countersign.app.check;

import jakarta.inject.Inject;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.authority.OrganisationHalts;
import org.countersign.app.git.Clone;
import org.countersign.app.jobs.Failures;
import org.countersign.app.jobs.Job;
import org.countersign.app.jobs.Lease;
import org.countersign.app.run.CommandRuns;
import org.countersign.app.run.Errand;
import org.countersign.app.run.RunOutcome;
import org.countersign.app.run.RunRecords;
import org.countersign.app.run.Site;
import org.countersign.app.sandbox.OrganisationCeilings;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Repositories;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Subject;
import org.countersign.core.sandbox.Ceilings;
import org.countersign.core.task.RepositoryCheckView.State;
import org.countersign.core.task.RunView;
import org.countersign.core.team.GateCommand;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** Carries a repository check out. */
@Service
public final class CheckJobs {
  private record Claim(Lease lease, TeamSpec policy, String repository, Ceilings ceilings) {}

  private record Result(State state, String reason, @Nullable CommitId commit) {}

  private final Database database;
  private final Repositories repositories;
  private final CommandRuns commands;
  private final RunRecords runs;
  private final Failures failures;
  private final Decisions decisions;

  @Inject
  CheckJobs(
      Database database,
      Repositories repositories,
      CommandRuns commands,
      RunRecords runs,
      Failures failures,
      Decisions decisions) {
    this.database = database;
    this.repositories = repositories;
    this.commands = commands;
    this.runs = runs;
    this.failures = failures;
    this.decisions = decisions;
  }

  public void perform(Job job) {
    database
        .call(job.team().organisation(), tx -> claim(tx, job))
        .ifPresent(claim -> {
          Result result = failures.attempt(() -> check(claim), CheckJobs::failed);
          database.run(job.team().organisation(), tx -> finish(tx, claim.lease(), result));
        });
  }

  /** Ends the team's checks that a halt covers. */
  public void stopHalted(LockedTeam team) {
    Tx tx = team.tx();
    for (UUID id :
        tx.list(
            "select id from repository_check where team_id = ? and state = 'RUNNING'",
            row -> row.getObject(1, UUID.class),
            team.id().team())) {
      CheckRow row = tx.em().find(CheckRow.class, id);
      team.decide(Authority.SERVER, new Act.Proceed(Subject.ofRepository(row.repository())))
          .ifPresent(halted -> {
            Lease.cut(tx, id);
            runs.giveUp(tx, team.ledger(), row.chain(), id, RunView.Status.HALTED);
            end(team, row, new Result(State.ERROR, halted.getMessage(), null));
          });
    }
  }

  private Optional<Claim> claim(Tx tx, Job job) {
    LockedTeam team = decisions.lock(tx, job.team());
    OrganisationHalts.catchUp(team);
    stopHalted(team);
    CheckRow row = tx.em().find(CheckRow.class, job.owner());
    if (!row.isRunning()) {
      return Optional.empty();
    }
    var _ = runs.inherit(tx, team.ledger(), row.chain(), row.id());
    Lease lease = Lease.take(tx, job.team(), row.id(), row.chain());
    return Optional.of(
        new Claim(
            lease,
            team.policy(),
            row.repository(),
            OrganisationCeilings.overTeams(tx).and(Ceilings.Owner.TEAM, team.policy().ceiling())));
  }

  private Result check(Claim claim) {
    RepositorySpec repository = claim.policy().repository(claim.repository());
    try (Clone git = repositories.open(claim.lease().team(), repository)) {
      CommitId base = git.fetch(repository.branch()).commit();
      if (GateCommand.all(repository).isEmpty()) {
        return new Result(State.GREEN, "The repository has no gate command.", base);
      }
      Map<String, RunOutcome> failed =
          commands.failing(
              new Site(
                  claim.lease(),
                  claim.policy(),
                  repository,
                  git,
                  base,
                  base,
                  null,
                  claim.ceilings(),
                  Errand.in(repository)),
              GateCommand.all(repository));
      String why =
          failed.entrySet().stream()
              .map(each ->
                  (repository.gates().isEmpty() ? "" : each.getKey() + ": ")
                      + each.getValue().explanation())
              .collect(Collectors.joining("\n"));
      return failed.isEmpty()
          ? new Result(State.GREEN, "The gate is green on " + base.shortId() + ".", base)
          : new Result(
              State.RED,
              "The gate is red on %s, before any change. %s".formatted(base.shortId(), why),
              base);
    }
  }

  private static Result failed(Refusal refusal) {
    boolean couldNotRun = refusal.kind() == Refusal.Kind.UNAVAILABLE;
    return new Result(couldNotRun ? State.ERROR : State.RED, refusal.getMessage(), null);
  }

  private void finish(Tx tx, Lease lease, Result result) {
    LockedTeam team = decisions.lock(tx, lease.team());
    lease.require(tx);
    runs.giveUp(tx, team.ledger(), lease.chain(), lease.owner(), RunView.Status.LOST);
    Lease.end(tx, lease.owner());
    end(team, tx.em().find(CheckRow.class, lease.owner()), result);
  }

  private static void end(LockedTeam team, CheckRow row, Result result) {
    String reason = Printable.storable(result.reason());
    row.end(result.state(), reason, result.commit());
    team.ledger()
        .append(
            row.chain(),
            "check-ended",
            Authority.SERVER,
            Map.of("state", result.state().word()),
            Map.of("reason", reason));
  }
}
