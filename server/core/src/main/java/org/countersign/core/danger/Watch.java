package org.countersign.core.danger;

import java.util.ArrayList;
import java.util.List;
import org.countersign.core.brief.PathRules;
import org.countersign.core.danger.Danger.Cause;
import org.countersign.core.dependency.Manifests;
import org.countersign.core.team.RepositorySpec;

/** Which changes to a repository need a person. */
public record Watch(boolean strict, PathRules protectedPaths) {
  public static Watch of(RepositorySpec repository) {
    return new Watch(
        repository.trustLevel() == TrustLevel.STRICT, PathRules.of(repository.protectedPaths()));
  }

  /** What either watches. */
  public Watch and(Watch other) {
    return new Watch(strict || other.strict, protectedPaths.and(other.protectedPaths));
  }

  public boolean isOff() {
    return !strict && protectedPaths.patterns().isEmpty();
  }

  public List<Danger> dangersIn(List<Touch> touches) {
    return touches.stream()
        .map(touch -> new Danger(touch, causes(touch)))
        .filter(danger -> !danger.causes().isEmpty())
        .toList();
  }

  private List<Cause> causes(Touch touch) {
    List<String> ends =
        touch.from() == null ? List.of(touch.path()) : List.of(touch.from(), touch.path());
    List<Cause> causes = new ArrayList<>();
    // What is gone behind a link is listed under its own name, or is not gone.
    if (strict && touch.way() == Touch.Way.DELETED && !touch.throughLink()) {
      causes.add(Cause.DELETION);
    }
    if (strict && touch.way() == Touch.Way.RENAMED) {
      causes.add(Cause.RENAME);
    }
    if (strict && ends.stream().anyMatch(Manifests::includes)) {
      causes.add(Cause.DEPENDENCIES);
    }
    if (ends.stream().anyMatch(protectedPaths::allowsItOrAFolderOf)) {
      causes.add(Cause.PROTECTED);
    }
    return List.copyOf(causes);
  }
}
