package org.countersign.core.task;

import java.util.List;
import org.countersign.core.CommitId;
import org.countersign.core.authority.Check;

/**
 * A refusal that a waiver can lift, with what its request needs.
 *
 * @param paths for the check {@code paths}, the first of those that are outside
 */
public record Unmet(Check check, CommitId commit, List<String> paths) {
  public static final int MOST_PATHS = 50;

  /** The uses to ask for where each round of rework needs one. */
  public static final int ROUNDS = 3;

  /** The paths as globs, in which a character that no glob can hold stands as "?". */
  public List<String> globs() {
    return paths.stream()
        .map(path -> path.replaceAll("^[~!\\s]|[*\\\\{}:\\p{Cc}\\p{Cs}]|\\s$", "?"))
        .distinct()
        .toList();
  }
}
