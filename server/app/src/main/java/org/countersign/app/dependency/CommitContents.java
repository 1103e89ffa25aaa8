package org.countersign.app.dependency;

import java.util.Optional;
import java.util.SortedMap;
import org.countersign.app.git.Clone;
import org.countersign.core.CommitId;
import org.countersign.core.dependency.Contents;
import org.countersign.core.dependency.Inventory;

/** A commit in the server's copy of a repository. */
record CommitContents(Clone git, CommitId commit, SortedMap<String, String> files)
    implements Contents {
  static Inventory inventory(Clone git, CommitId commit) {
    return Inventory.of(new CommitContents(git, commit, git.files(commit)));
  }

  @Override
  public Optional<byte[]> read(String path, int mostBytes) {
    return git.read(commit, path, mostBytes);
  }
}
