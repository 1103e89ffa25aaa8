package org.countersign.core.brief;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The paths that match any of some globs. Without globs, nothing is allowed. */
public final class PathRules {
  private final List<Glob> globs;

  PathRules(List<Glob> globs) {
    this.globs = globs.stream().distinct().toList();
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static PathRules of(List<String> patterns) {
    return new PathRules(patterns.stream().map(Glob::parse).toList());
  }

  /** From a form or a command line, where a stray space or an empty line means nothing. */
  public static PathRules typed(List<String> patterns) {
    return of(patterns.stream().map(String::strip).filter(pattern -> !pattern.isEmpty()).toList());
  }

  public boolean allows(String path) {
    return globs.stream().anyMatch(glob -> glob.matches(path));
  }

  /** Whether it allows the path, or names a folder in which the path lies. */
  public boolean allowsItOrAFolderOf(String path) {
    String plain = Glob.plain(path);
    for (int end = plain.length(); end > 0; end = plain.lastIndexOf('/', end - 1)) {
      for (Glob glob : globs) {
        if (glob.matchesPlain(plain.substring(0, end))) {
          return true;
        }
      }
    }
    return false;
  }

  /** What either allows. */
  public PathRules and(PathRules more) {
    return new PathRules(Stream.concat(globs.stream(), more.globs.stream()).toList());
  }

  /** Whether it plainly allows all that the others do. */
  public boolean covers(PathRules others) {
    return uncovered(others).isEmpty();
  }

  /** Those globs of the others that no single one of its own plainly covers. */
  public List<String> uncovered(PathRules others) {
    return others.globs.stream()
        .filter(other -> globs.stream().noneMatch(glob -> glob.covers(other)))
        .map(Glob::pattern)
        .toList();
  }

  /** Like {@link #covers}, where a glob that names a folder stands for all that is in it. */
  public boolean coversWithFolders(PathRules others) {
    return coveredWithFolders(others).size() == others.globs.size();
  }

  /**
   * Those globs of the others for all of whose paths {@link #allowsItOrAFolderOf} plainly holds.
   */
  public List<String> coveredWithFolders(PathRules others) {
    return others.globs.stream()
        .filter(other ->
            globs.stream()
                .anyMatch(glob ->
                    glob.covers(other)
                        || GlobCover.covers(glob.pattern() + "/**", other.pattern())))
        .map(Glob::pattern)
        .toList();
  }

  /** The first two globs that can match one file. If empty, no file is allowed by both. */
  public Optional<Overlap> overlap(PathRules others) {
    return GlobOverlap.first(globs, others.globs);
  }

  /** Those of the paths that are not allowed, as given and in their order. */
  public List<String> outside(List<String> paths) {
    return paths.stream().filter(path -> !allows(path)).toList();
  }

  @JsonValue
  public List<String> patterns() {
    return globs.stream().map(Glob::pattern).toList();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PathRules rules && globs.equals(rules.globs);
  }

  @Override
  public int hashCode() {
    return globs.hashCode();
  }

  @Override
  public String toString() {
    return String.join(", ", patterns());
  }
}
