package org.countersign.core.team;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.core.brief.Glob;
import org.countersign.core.danger.TrustLevel;
import org.jspecify.annotations.Nullable;

/** Reads trust_level and lists of paths. The team's hold for each of its repositories. */
record WatchReader(Keys team) {
  /** Null for auto, so that a policy which says nothing else keeps its digest. */
  @Nullable TrustLevel level(Keys repository) {
    Optional<TrustLevel> ofTeam = levelIn(team);
    return levelIn(repository).or(() -> ofTeam).filter(TrustLevel.STRICT::equals).orElse(null);
  }

  List<String> paths(Keys repository, String key) {
    return Stream.of(team, repository)
        .flatMap(keys -> keys.list(key, value -> value.parsed(Glob::parse).pattern()).stream())
        .distinct()
        .toList();
  }

  // Left empty it is refused: taken as absent, it could lift the rule.
  private static Optional<TrustLevel> levelIn(Keys keys) {
    return keys.mentioned("trust_level").map(value -> value.oneOf(TrustLevel.class));
  }
}
