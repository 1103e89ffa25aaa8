package org.countersign.core.brief;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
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
