package org.countersign.app.run;

import org.countersign.app.git.Clone;
import org.countersign.app.jobs.Lease;
import org.countersign.core.CommitId;
import org.countersign.core.brief.PathRules;
import org.countersign.core.sandbox.Ceilings;
import org.countersign.core.team.RepositorySpec;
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
    Ceilings ceilings) {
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
        Ceilings.NONE.and(Ceilings.Owner.TEAM, policy.ceiling()));
  }

  /** The same site with another commit, on another base. */
  public Site at(CommitId otherCommit, CommitId otherBase) {
    return new Site(lease, policy, repository, git, otherCommit, otherBase, granted, ceilings);
  }

  /** What bots see of one of its two commits: under a grant, a stand-in with those paths alone. */
  public CommitId shown(CommitId real) {
    return granted == null ? real : git.narrow(real, base, granted);
  }
}
