package org.countersign.cli.task;

import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.cli.invocation.Program;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;

/** A repository of the user's. Nothing here loses a commit or touches uncommitted work. */
final class Clone {
  /** A hook may live in the tree itself, where a bot could have changed it. */
  private static final String NO_HOOKS = "core.hooksPath=/dev/null";

  private final Program git;

  private Clone(Program git) {
    this.git = git;
  }

  /** The work tree that holds this folder. */
  static Optional<Clone> around(Program git, Path folder) {
    return git.in(folder)
        .ask("rev-parse", "--show-toplevel")
        .map(top -> new Clone(git.in(Path.of(top))));
  }

  static Clone create(Program git, String source, Path folder) {
    git.run("-c", NO_HOOKS, "clone", "--quiet", "--", source, folder.toString());
    return new Clone(git.in(folder));
  }

  Path folder() {
    return git.folder();
  }

  /** A local clone copies all objects, so it has the base even if no branch here does. */
  Clone copyTo(Path folder, CommitId base) {
    requireBase(base);
    return create(git, folder().toString(), folder);
  }

  /** Takes in the bundle's objects. */
  void fetch(Path bundle, String branch, CommitId base, CommitId head) {
    requireBase(base);
    git.run("bundle", "unbundle", bundle.toString(), "refs/heads/" + branch);
    if (!has(head)) {
      throw Refusal.refused("head-moved", "The task has just got a new head.", "Try again.");
    }
  }

  private void requireBase(CommitId base) {
    if (!has(base)) {
      git.succeeds("fetch", "--quiet", "--all");
    }
    if (!has(base)) {
      throw Refusal.refused(
          "base-missing",
          "%s lacks the task's base, %s, and fetching its remotes did not bring it."
              .formatted(folder(), base.shortId()),
          "Use an up-to-date clone of the task's repository, or give its URL with --from.");
    }
  }

  /** Puts the branch at the head, and tells whether it could also be checked out. */
  boolean place(String branch, CommitId head) {
    String ref = "refs/heads/" + branch;
    // Remembers what was put there, since a later head need not descend from an earlier one.
    String placed = "refs/" + branch + "/placed";
    Optional<String> tip = resolve(ref);
    if (tip.isPresent()
        && !tip.equals(resolve(placed))
        && !git.succeeds("merge-base", "--is-ancestor", ref, head.hex())) {
      throw Refusal.refused(
          "branch-has-own-commits",
          "The branch %s has commits that the task's head lacks.".formatted(branch),
          "Keep them with `git branch -m %s NAME`, and try again.".formatted(branch));
    }
    boolean clean = git.run("status", "--porcelain", "--untracked-files=no").isEmpty();
    boolean current = git.ask("symbolic-ref", "--quiet", "HEAD").equals(Optional.of(ref));
    boolean switched;
    if (current) {
      switched =
          tip.equals(Optional.of(head.hex())) || (clean && checkOut("-B", branch, head.hex()));
      if (!switched) {
        throw Refusal.refused(
            "uncommitted-work",
            "%s is checked out, and uncommitted work is in the way.".formatted(branch),
            "Commit or stash it, or name a new folder with --into.");
      }
    } else {
      git.run("branch", "--force", branch, head.hex());
      switched = clean && checkOut(branch);
    }
    git.run("update-ref", placed, head.hex());
    return switched;
  }

  private boolean checkOut(String... what) {
    Stream<String> command = Stream.of("-c", NO_HOOKS, "checkout", "--no-overwrite-ignore");
    return git.succeeds(Stream.concat(command, Stream.of(what)).toArray(String[]::new));
  }

  private boolean has(CommitId commit) {
    return git.succeeds("cat-file", "-e", commit.hex() + "^{commit}");
  }

  private Optional<String> resolve(String ref) {
    return git.ask("rev-parse", "--quiet", "--verify", ref);
  }
}
