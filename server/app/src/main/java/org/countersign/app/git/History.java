package org.countersign.app.git;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevObject;
import org.eclipse.jgit.revwalk.RevWalk;
import org.jspecify.annotations.Nullable;

/**
 * Adds commits from before the base to a checkout. It stops short of any commit that holds a path
 * which the bot may not read, such as a secret that was deleted long ago.
 */
final class History {
  private static final int MOST_COMMITS = 200;
  private static final long MOST_BYTES = 256L << 20;

  private final Trees trees;
  private final Sight sight;
  private final RevWalk walk;
  private final Set<RevObject> objects = new LinkedHashSet<>();
  private long bytes;

  private History(Trees trees, Sight sight, RevWalk walk) {
    this.trees = trees;
    this.sight = sight;
    this.walk = walk;
  }

  /** For a checkout of the real commits. Returns how many it has added. */
  static int add(Trees trees, Sight sight, Path root) throws IOException {
    try (RevWalk walk = new RevWalk(trees.reader())) {
      return new History(trees, sight, walk).write(root.resolve(".git"));
    }
  }

  private int write(Path git) throws IOException {
    RevCommit base = walk.parseCommit(Trees.id(sight.base()));
    Set<String> shallow = new LinkedHashSet<>(Files.readAllLines(git.resolve("shallow")));
    Set<RevCommit> added = new HashSet<>();
    Deque<RevCommit> todo = new ArrayDeque<>(List.of(base));
    while (!todo.isEmpty()) {
      RevCommit commit = todo.remove();
      // Git knows either all of a commit's parents, or none.
      if (added.size() + commit.getParentCount() > MOST_COMMITS || !mayHaveParents(commit)) {
        shallow.add(commit.name());
        continue;
      }
      shallow.remove(commit.name());
      for (RevCommit parent : commit.getParents()) {
        if (added.add(parent)) {
          objects.add(parent);
          addChanged(commit.getTree(), parent.getTree());
          todo.add(parent);
        }
      }
    }
    if (!added.isEmpty()) {
      Checkout.writePack(trees, objects, git);
      Files.write(git.resolve("shallow"), shallow);
    }
    return added.size();
  }

  /** The commit itself shows nothing that is hidden, so only the differences matter. */
  private boolean mayHaveParents(RevCommit commit) throws IOException {
    for (RevCommit parent : commit.getParents()) {
      walk.parseHeaders(parent);
      for (Trees.Difference each : trees.differences(commit.getTree(), parent.getTree())) {
        Entry earlier = each.after();
        bytes += earlier == null || earlier.isSubmodule() ? 0 : trees.size(earlier);
        if (bytes > MOST_BYTES || !sight.shows(Names.shown(each.path()))) {
          return false;
        }
      }
    }
    return true;
  }

  private void addChanged(@Nullable ObjectId known, ObjectId tree) throws IOException {
    if (tree.equals(known) || !objects.add(walk.lookupTree(tree))) {
      return;
    }
    for (var named : trees.read(tree).entrySet()) {
      Entry entry = named.getValue();
      Entry before = trees.read(known).get(named.getKey());
      if (entry.isFolder()) {
        addChanged(Entry.tree(before), entry.id());
      } else if (!entry.isSubmodule() && !Entry.same(before, entry)) {
        objects.add(walk.lookupBlob(entry.id()));
      }
    }
  }
}
