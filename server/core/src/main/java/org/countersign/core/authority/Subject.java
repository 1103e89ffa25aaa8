package org.countersign.core.authority;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an act derives from, and so which halts cover it.
 *
 * @param bots those that have run for the task, or are about to
 */
public record Subject(@Nullable String task, @Nullable String repository, List<String> bots) {
  public static final Subject TEAM = new Subject(null, null, List.of());

  public static Subject ofRepository(String repository) {
    return new Subject(null, repository, List.of());
  }

  public Subject with(String bot) {
    return new Subject(
        task, repository, Stream.concat(bots.stream(), Stream.of(bot)).distinct().toList());
  }
}
