package org.countersign.app.run;

import java.util.List;
import java.util.stream.Stream;
import org.countersign.app.git.Clone;
import org.countersign.app.git.Sight;
import org.countersign.app.jobs.Lease;
import org.countersign.core.CommitId;
import org.countersign.core.brief.PathRules;
import org.countersign.core.sandbox.Ceiling;
import org.countersign.core.sandbox.Ceilings;
import org.countersign.core.sandbox.Confinement;
import org.countersign.core.team.BotSpec;
import org.countersign.core.team.Receivers;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.team.Role;
import org.countersign.core.team.TeamSpec;
import org.jspecify.annotations.Nullable;

/**
 * For whom, and on what, a run takes place.
 *
 * @param commit what the workspace holds
 * @param base where setup, ignore rules and instruction files come from
 * @param granted in another team's repository, the paths that bots may see
 */
public record Site(
    Lease lease,
    TeamSpec policy,
    RepositorySpec repository,
    Clone git,
    CommitId commit,
    CommitId base,
    @Nullable PathRules granted,
    Ceilings ceilings,
    Errand errand,
    boolean isShared)
    implements Venue {
  /** For a job with one run at a time. */
  public Site(
      Lease lease,
      TeamSpec policy,
      RepositorySpec repository,
      Clone git,
      CommitId commit,
      CommitId base,
      @Nullable PathRules granted,
      Ceilings ceilings,
      Errand errand) {
    this(lease, policy, repository, git, commit, base, granted, ceilings, errand, false);
  }

  /** For runs that go on side by side. */
  public Site shared() {
    return new Site(lease, policy, repository, git, commit, base, granted, ceilings, errand, true);
  }

  /** Under the ceiling of its policy alone. */
  public Site(
      Lease lease,
      TeamSpec policy,
      RepositorySpec repository,
      Clone git,
      CommitId commit,
      CommitId base,
      @Nullable PathRules granted) {
    this(
        lease,
        policy,
        repository,
        git,
        commit,
        base,
        granted,
        Ceilings.NONE.and(Ceilings.Owner.TEAM, policy.ceiling()),
        Errand.in(repository));
  }

  @Override
  public @Nullable String imageOf(@Nullable BotSpec bot) {
    return bot == null ? repository.image() : bot.imageIn(repository);
  }

  /** The same site with another commit, on another base. */
  public Site at(CommitId otherCommit, CommitId otherBase) {
    return new Site(
        lease,
        policy,
        repository,
        git,
        otherCommit,
        otherBase,
        granted,
        ceilings,
        errand,
        isShared);
  }

  /** Under one more ceiling, that of a flow's step. */
  public Site under(@Nullable Ceiling ofStep) {
    return new Site(
        lease,
        policy,
        repository,
        git,
        commit,
        base,
        granted,
        ceilings.and(Ceilings.Owner.STEP, ofStep),
        errand,
        isShared);
  }

  /**
   * Without the tools that the pack takes from the bot's role, or from one that it stands in for.
   */
  Site forRolesOf(Attempt attempt) {
    Ceilings bound = ceilings;
    for (Role role : attempt.roles()) {
      bound = attempt.pack().bound(bound, role);
    }
    return new Site(lease, policy, repository, git, commit, base, granted, bound, errand, isShared);
  }

  public Site on(Errand other) {
    return new Site(
        lease, policy, repository, git, commit, base, granted, ceilings, other, isShared);
  }

  /** A run's own hosts, then the team's, then those that a person has allowed the task. */
  List<String> hostsWith(List<String> own) {
    return Stream.concat(Stream.of(own, policy.network()), errand.access().values().stream())
        .flatMap(List::stream)
        .distinct()
        .toList();
  }

  /** The sandbox without the hosts and services that may not receive this work's data. */
  Confinement classified(Confinement sandbox) {
    return new Receivers(policy.hostClasses()).narrow(sandbox, errand.data());
  }

  /** What a bot gets of the two commits. */
  public Sight sightOf(BotSpec bot) {
    return git.sight(commit, base, ceilings.paths(bot.sandboxOrDefault()), granted);
  }

  /** What a grant leaves of one of its two commits: a stand-in with those paths alone. */
  public CommitId shown(CommitId real) {
    return granted == null ? real : git.narrow(real, base, granted);
  }
}
