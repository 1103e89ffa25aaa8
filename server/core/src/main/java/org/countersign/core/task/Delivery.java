package org.countersign.core.task;

import org.countersign.core.CommitId;
import org.countersign.core.Named;

/**
 * What reached the remote: a merge commit on the main branch, or the head on a branch of its own.
 */
public record Delivery(Mode mode, String branch, CommitId commit) {
  /** The team file's {@code deliver}. */
  public enum Mode implements Named {
    MERGE,
    BRANCH
  }
}
