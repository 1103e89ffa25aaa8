package org.countersign.core.task;

import java.util.List;
import org.countersign.core.CommitId;
import org.countersign.core.authority.Check;

/**
 * A refusal that a waiver can lift, with what its request needs.
 *
 * @param paths for the check {@code paths}, those that are outside, or their folders
 */
public record Unmet(Check check, CommitId commit, List<String> paths) {
  private static final int MOST_PATHS = 50;
  private static final String ALL_BELOW = "**";

  /** The uses to ask for where each round of rework needs one. */
  public static final int ROUNDS = 3;

  /** With more paths than a waiver can name, the deepest folders stand for all that is in them. */
  public static Unmet outside(CommitId commit, List<String> paths) {
    List<String> named = paths;
    int deepest = paths.stream().mapToInt(path -> path.split("/", -1).length).max().orElse(0);
    for (int depth = deepest - 1; named.size() > MOST_PATHS; depth--) {
      int kept = depth;
      named = named.stream().map(path -> cut(path, kept)).distinct().toList();
    }
    return new Unmet(Check.PATHS, commit, named);
  }

  /** The paths as globs, in which a character that no glob can hold stands as "?". */
  public List<String> globs() {
    return paths.stream().map(Unmet::glob).distinct().toList();
  }

  private static String glob(String path) {
    if (("/" + path).endsWith("/" + ALL_BELOW)) {
      return literal(path.substring(0, path.length() - ALL_BELOW.length())) + ALL_BELOW;
    }
    return literal(path);
  }

  private static String literal(String path) {
    return path.replaceAll("^[~!\\s]|[*\\\\{}:\\p{Cc}\\p{Cs}]|\\s$", "?");
  }

  private static String cut(String path, int depth) {
    String[] names = path.split("/", depth + 1);
    if (names.length > depth) {
      names[depth] = ALL_BELOW;
    }
    return String.join("/", names);
  }
}
