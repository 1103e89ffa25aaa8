package org.countersign.app.run;

import org.countersign.app.git.Clone;
import org.countersign.app.jobs.Lease;
import org.countersign.core.CommitId;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.team.TeamSpec;

/**
 * For whom, and on what, a run takes place.
 *
 * @param commit what the workspace holds
 * @param base where setup, ignore rules and instruction files come from
 */
public record Site(
    Lease lease,
    TeamSpec policy,
    RepositorySpec repository,
    Clone git,
    CommitId commit,
    CommitId base) {

  /** The same site with another commit, on another base. */
  public Site at(CommitId otherCommit, CommitId otherBase) {
    return new Site(lease, policy, repository, git, otherCommit, otherBase);
  }
}
