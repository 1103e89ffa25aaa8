package org.countersign.app.git;

import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.countersign.core.CommitId;

/** The one branch of a repository that the server keeps: its moves, and the pack of each. */
public interface KeptBranch {
  String NAME = "main";

  /** Where every such branch begins: a commit with no files, which is the same everywhere. */
  CommitId START = KeptOrigin.start();

  /** Where it has stood, oldest first, from the newest of the known commits on. */
  List<CommitId> since(Set<CommitId> known);

  /** What the move to this commit added. */
  InputStream pack(CommitId commit);

  /** Compares and swaps. False if the branch is not at {@code expected}. */
  boolean advance(CommitId expected, CommitId commit, Consumer<OutputStream> pack);
}
