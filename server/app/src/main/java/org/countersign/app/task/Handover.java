package org.countersign.app.task;

import org.countersign.app.git.Clone;
import org.countersign.app.git.GitBundles;
import org.countersign.app.git.Tip;
import org.countersign.app.team.Repertoires;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.brief.Brief;
import org.countersign.core.handoff.Handed;
import org.countersign.core.team.DataClass;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/**
 * The terms on which a person takes over a peer's brief, or its result.
 *
 * @param repository one of the team's own
 * @param base null for the branch's tip
 * @param data the least class that the task has
 * @param change present if it is a result
 */
public record Handover(
    Handed handed,
    String repository,
    @Nullable CommitId base,
    DataClass data,
    GitBundles.@Nullable Checked change) {
  /** Reads the brief under the team's classes, and the sensitive paths of the chosen repository. */
  public Brief read(TeamSpec policy, String text) {
    RepositorySpec chosen = policy.repository(repository);
    return handed.admit(
        Repertoires.under(policy).readFor(Printable.storable(text), "the brief", chosen),
        chosen.name(),
        data);
  }

  /** A base outside the branch would bring commits into it that nobody has judged. */
  public static CommitId requireBase(
      Clone git, RepositorySpec repository, @Nullable CommitId base) {
    Tip tip = git.fetch(repository.branch());
    if (base != null && !(git.has(base) && git.contains(tip.commit(), base))) {
      throw Refusal.refused(
          "base-missing",
          "The branch %s of the repository %s lacks the commit %s, on which this work builds."
              .formatted(tip.branch(), repository.name(), base),
          "Bring that commit into the branch with git, and try again. Or choose a repository that has it.");
    }
    return base == null ? tip.commit() : base;
  }
}
