package org.countersign.core.brief;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The paths that only a task of the class security may change. */
public record SensitivePaths(PathRules rules) {
  private static final Pattern MAY_BE_A_FOLDER = Pattern.compile("(?s)(?:.*/)?[^/*?]++");

  /** A pattern that ends in a plain name also stands for all in a folder of that name. */
  public static SensitivePaths of(List<String> patterns) {
    return new SensitivePaths(
        PathRules.of(
            patterns.stream()
                .flatMap(pattern ->
                    MAY_BE_A_FOLDER.matcher(pattern).matches()
                        ? Stream.of(pattern, pattern + "/**")
                        : Stream.of(pattern))
                .toList()));
  }

  public boolean isEmpty() {
    return rules.patterns().isEmpty();
  }

  public boolean includes(String path) {
    return rules.allows(path);
  }

  /** By what the globs could match, whether or not there is such a file yet. */
  Optional<Overlap> reachedBy(PathRules paths) {
    return isEmpty() ? Optional.empty() : paths.overlap(rules);
  }
}
