package org.countersign.core.sandbox;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.countersign.core.brief.PathRules;
import org.jspecify.annotations.Nullable;

/**
 * What a sandbox sees of a repository, and what of that its work may change.
 *
 * @param read lists that must each allow a path
 * @param write the same, for a change
 * @param denyRead files, and folders with all that is in them
 */
public record PathView(List<PathRules> read, List<PathRules> write, PathRules denyRead) {
  public static final PathView WHOLE = new PathView(List.of(), List.of(), PathRules.of(List.of()));

  public PathView {
    read = narrowest(read);
    write = narrowest(write);
  }

  /** Null stands for no further bound. */
  public PathView within(
      @Nullable PathRules readable, @Nullable PathRules writable, @Nullable PathRules denied) {
    return new PathView(
        plus(read, readable),
        plus(write, writable),
        denied == null ? denyRead : denyRead.and(denied));
  }

  public boolean shows(String path) {
    return read.stream().allMatch(rules -> rules.allows(path))
        && !denyRead.allowsItOrAFolderOf(path);
  }

  public boolean letsChange(String path) {
    return shows(path) && write.stream().allMatch(rules -> rules.allows(path));
  }

  /** Whether it plainly shows all that the other does. */
  public boolean showsAllOf(PathView other) {
    return other.denyRead.coversWithFolders(denyRead)
        && read.stream().allMatch(rules -> other.read.stream().anyMatch(rules::covers));
  }

  private static List<PathRules> plus(List<PathRules> lists, @Nullable PathRules more) {
    return Stream.concat(lists.stream(), Stream.ofNullable(more)).toList();
  }

  /** A list that covers another adds nothing. */
  private static List<PathRules> narrowest(List<PathRules> lists) {
    List<PathRules> kept = new ArrayList<>();
    for (PathRules rules : lists) {
      if (kept.stream().noneMatch(rules::covers)) {
        kept.removeIf(other -> other.covers(rules));
        kept.add(rules);
      }
    }
    return List.copyOf(kept);
  }
}
