package org.countersign.core.task;

import java.util.List;
import org.countersign.core.CommitId;
import org.countersign.core.Named;

/** What a head changes against its base. */
public record Diff(CommitId base, CommitId head, List<File> files) {
  /**
   * One changed path. A rename is a deletion and an addition.
   *
   * @param path the true name; bytes that are not UTF-8 stand as {@code \xNN}
   * @param oldMode git's octal mode, {@code 000000} for an added file
   * @param patch unified hunks without the file header; empty for a binary file
   * @param truncated whether the patch was cut at the size limit
   */
  public record File(
      String path,
      Change change,
      String oldMode,
      String newMode,
      boolean binary,
      int added,
      int removed,
      String patch,
      boolean truncated) {}

  /** What happened to the path. */
  public enum Change implements Named {
    ADDED,
    MODIFIED,
    DELETED
  }
}
