package org.countersign.core.team;

import org.countersign.core.Named;
import org.jspecify.annotations.Nullable;

/** How confidential a repository or a brief is, from the least to the most. */
public enum DataClass implements Named {
  PUBLIC,
  INTERNAL,
  CONFIDENTIAL,
  SECRET;

  /** What work is, and what a provider or host may receive, where nobody has said. */
  public static DataClass orDefault(@Nullable DataClass stated) {
    return stated == null ? INTERNAL : stated;
  }

  public boolean isAbove(DataClass other) {
    return compareTo(other) > 0;
  }
}
