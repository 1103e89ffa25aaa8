package org.countersign.app.goal;

import java.util.List;
import org.countersign.app.team.Repertoires;
import org.countersign.core.Refusal;
import org.countersign.core.brief.Brief;
import org.countersign.core.brief.Prose;
import org.countersign.core.goal.Charter;
import org.countersign.core.goal.Situation;
import org.countersign.core.goal.TeamBriefs;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.text.Words;
import org.jspecify.annotations.Nullable;

/** Reads what a person or the lead proposes as a goal. */
final class Charters {
  private static final int LONGEST = 20_000;

  private Charters() {}

  static String text(String typed) {
    return Words.required(typed, "goal", LONGEST, "Say what is to be achieved.");
  }

  /** Without a repository, it is the one that a brief names. */
  static TeamBriefs briefs(TeamSpec policy, @Nullable String repository) {
    List<RepositorySpec> possible =
        policy.repositories().stream()
            .filter(each -> repository == null || each.name().equalsIgnoreCase(repository))
            .toList();
    return (text, fileName) -> Repertoires.under(policy).read(text, fileName, possible);
  }

  /** What would keep the planner's brief from being submitted is refused now. */
  static Charter of(
      String id, String text, @Nullable String repository, boolean split, TeamSpec policy) {
    String named = repository == null || repository.isBlank() ? null : repository.strip();
    if (split) {
      Brief whole = briefs(policy, named).read(text, "goal");
      if (!whole.briefClass().writes() || whole.ceiling() != null) {
        throw Refusal.badInput(
            "cannot-split",
            "Only a brief that changes files, and has no sandbox ceiling, can be split.",
            "Submit it as one task.");
      }
      named = whole.repository() == null ? named : whole.repository();
    }
    Charter charter =
        new Charter(
            id,
            text,
            policy.repository(named).name(),
            Prose.dataClass(text, "goal").orElse(null),
            split);
    Situation.requirePlannable(charter);
    return charter;
  }
}
