package org.countersign.core.file;

import java.util.List;
import org.countersign.core.Refusal;
import org.countersign.core.authority.TrustRoots;
import org.countersign.core.brief.PathRules;
import org.countersign.core.danger.Touch;
import org.countersign.core.danger.Watch;
import org.countersign.core.dependency.Manifests;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.text.Printable;

/** What only a task may change, since its rules ask a second person or a check about it. */
public final class ReservedPaths {
  private ReservedPaths() {}

  /** Refuses a change by hand that touches any of it, also through a link. */
  public static void requireUntouched(RepositorySpec repository, List<Touch> touches) {
    PathRules gateFiles = PathRules.of(repository.gateFiles());
    for (Touch touch : touches) {
      String path = Printable.quoted(touch.path());
      if (TrustRoots.includes(touch.path())) {
        throw reserved("%s instructs the bots.".formatted(path));
      }
      if (gateFiles.allows(touch.path())) {
        throw reserved("%s defines the gate.".formatted(path));
      }
      if (Manifests.includes(touch.path())) {
        throw reserved("%s names software to install.".formatted(path));
      }
      if (PathRules.of(repository.sensitivePaths()).allowsItOrAFolderOf(touch.path())
          || !Watch.of(repository).dangersIn(List.of(touch)).isEmpty()) {
        throw reserved("The team has protected %s from this change.".formatted(path));
      }
    }
  }

  private static Refusal reserved(String reason) {
    return Refusal.refused(
        "path-reserved",
        reason,
        "Only a task may change it. Write a brief, and attach the file if there is one.");
  }
}
