package org.countersign.app.git;

import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.countersign.core.CommitId;
import org.eclipse.jgit.lib.CommitBuilder;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;

/** Makes stand-ins: commits that hold some paths of a real one, and tell nothing else of it. */
final class Narrower {
  private static final PersonIdent NOBODY =
      new PersonIdent("Countersign", "server@countersign.invalid", Instant.EPOCH, ZoneOffset.UTC);

  private final Trees trees;
  private final ObjectInserter inserter;
  private final Predicate<String> shows;
  private int visited;

  Narrower(Trees trees, ObjectInserter inserter, Predicate<String> shows) {
    this.trees = trees;
    this.inserter = inserter;
    this.shows = shows;
  }

  /**
   * Whether a checkout of the real commits would hold, in any of them, a path that is not shown.
   */
  boolean hidesAnyOf(CommitId commit, CommitId base) throws IOException {
    ObjectId before = null;
    try (RevWalk walk = new RevWalk(trees.reader())) {
      for (RevCommit next : Checkout.history(walk, commit, base)) {
        for (Trees.Difference path : trees.differences(before, next.getTree())) {
          if (!shows.test(Names.shown(path.path()))) {
            return true;
          }
        }
        before = next.getTree();
      }
    }
    return false;
  }

  CommitId standIn(CommitId commit, CommitId base) throws IOException {
    CommitBuilder standIn = new CommitBuilder();
    if (!commit.equals(base)) {
      standIn.setParentId(Trees.id(standIn(base, base)));
    }
    visited = 0;
    standIn.setTreeId(Trees.write(inserter, allowed("", trees.of(commit))));
    standIn.setAuthor(NOBODY);
    standIn.setCommitter(NOBODY);
    return new CommitId(inserter.insert(standIn).name());
  }

  private Map<String, Entry> allowed(String folder, ObjectId tree) throws IOException {
    Map<String, Entry> kept = new HashMap<>();
    for (Map.Entry<String, Entry> child : trees.read(tree).entrySet()) {
      Trees.requireWithinLimits(0, ++visited);
      String name = child.getKey();
      Entry entry = child.getValue();
      // A name such as "." or "docs/x" would match a glob that it does not lie under.
      if (!Names.isSafe(folder, name)) {
        continue;
      }
      String path = Names.join(folder, name);
      if (entry.isFolder()) {
        Map<String, Entry> inner = allowed(path, entry.id());
        if (!inner.isEmpty()) {
          kept.put(name, new Entry(Entry.FOLDER, Trees.write(inserter, inner)));
        }
      } else if (shows.test(Names.shown(path))) {
        kept.put(name, entry);
      }
    }
    return kept;
  }
}
