package org.countersign.core.task;

import java.util.List;
import java.util.UUID;
import org.countersign.core.CommitId;
import org.countersign.core.Named;
import org.jspecify.annotations.Nullable;

/** Setup and gate, run on a repository's base with no bot. */
public record RepositoryCheckView(
    UUID id,
    String repository,
    State state,
    String reason,
    @Nullable CommitId commit,
    List<RunView> runs) {

  /** {@code ERROR} means that the gate could not be run at all. */
  public enum State implements Named {
    RUNNING,
    GREEN,
    RED,
    ERROR
  }
}
