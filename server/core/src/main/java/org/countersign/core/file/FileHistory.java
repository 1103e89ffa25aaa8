package org.countersign.core.file;

import java.time.Instant;
import java.util.List;
import org.countersign.core.CommitId;
import org.countersign.core.task.Diff;
import org.jspecify.annotations.Nullable;

/** Newest first. {@code next} is the {@code before} of the next page, if there may be one. */
public record FileHistory(List<Version> versions, @Nullable Integer next) {
  /**
   * One move of the branch.
   *
   * @param number from 1
   * @param person who uploaded or removed; null for the merge of a task
   * @param task the one that was merged
   */
  public record Version(
      int number,
      CommitId commit,
      Instant at,
      @Nullable String person,
      @Nullable String task,
      List<Changed> changes) {}

  /** What became of one path. */
  public record Changed(String path, Diff.Change change) {}
}
