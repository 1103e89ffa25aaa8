package org.countersign.app.git;

import org.countersign.core.CommitId;
import org.countersign.core.brief.PathRules;
import org.countersign.core.sandbox.PathView;
import org.jspecify.annotations.Nullable;

/**
 * What a sandbox gets of a commit and its base: the two themselves, or stand-ins for both.
 *
 * @param granted in another team's repository, the paths of the grant
 */
public record Sight(
    CommitId commit,
    CommitId base,
    CommitId realCommit,
    CommitId realBase,
    PathView paths,
    @Nullable PathRules granted) {
  public static Sight whole(CommitId commit, CommitId base) {
    return new Sight(commit, base, commit, base, PathView.WHOLE, null);
  }

  /** The same sight of the base alone. */
  public Sight ofBase() {
    return new Sight(base, base, realBase, realBase, paths, granted);
  }

  public boolean standsIn() {
    return !commit.equals(realCommit);
  }

  public boolean shows(String path) {
    return isGranted(path) && paths.shows(path);
  }

  /** A commit as a bot named it, with the real one in the place of its stand-in. */
  public String real(String named) {
    return standsIn() && commit.isNamedBy(named) ? realCommit.hex() : named;
  }

  boolean letsChange(String path) {
    return isGranted(path) && paths.letsChange(path);
  }

  boolean isGranted(String path) {
    return granted == null || granted.allows(path);
  }
}
