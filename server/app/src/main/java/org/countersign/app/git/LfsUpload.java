package org.countersign.app.git;

import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;

/** Sends a commit's new LFS objects ahead of it, so that no pointer arrives without its content. */
record LfsUpload(Contents contents, LfsStore lfs) {
  /** {@code whole} are commits that the remote has. */
  void send(ObjectId commit, Set<ObjectId> whole) throws IOException {
    Trees trees = contents.trees();
    Set<LfsPointer> objects = new LinkedHashSet<>();
    try (RevWalk walk = new RevWalk(trees.reader())) {
      walk.markStart(walk.parseCommit(commit));
      for (ObjectId tip : whole) {
        walk.markUninteresting(walk.parseCommit(tip));
      }
      for (RevCommit next = walk.next(); next != null; next = walk.next()) {
        objects.addAll(contents.added(next, List.of(next.getParents())));
      }
    }
    if (!objects.isEmpty()) {
      requireOwnStorage(trees.config(trees.commit(commit).getTree(), ".lfsconfig"));
      lfs.remote().upload(List.copyOf(objects), lfs);
    }
  }

  /** The file is never followed. Those who do follow it would not find the objects. */
  private void requireOwnStorage(Config config) {
    Problems problems = lfs.remote().problems();
    Optional<Address> own = Address.of(problems.remote().url());
    for (String url :
        Arrays.asList(
            config.getString("lfs", null, "url"), config.getString("remote", "origin", "lfsurl"))) {
      if (url != null
          && Address.of(url.replaceFirst("/info/lfs/?$", ""))
              .filter(named -> own.filter(named::isSameRepository).isPresent())
              .isEmpty()) {
        throw problems.lfs(
            "its .lfsconfig names another LFS server, and only the repository's own is used");
      }
    }
  }
}
