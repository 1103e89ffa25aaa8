package org.countersign.app.authority;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.countersign.app.task.Tasks;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Halt;
import org.countersign.core.team.BotSpec;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.text.Printable;
import org.countersign.core.text.Spelling;
import org.countersign.core.text.Words;
import org.jspecify.annotations.Nullable;

/** Finds what a halt names. A misspelt target must not leave a person believing that it stopped. */
final class HaltTargets {
  private HaltTargets() {}

  static @Nullable String resolve(LockedTeam team, Halt.Scope scope, @Nullable String typed) {
    String name = Words.optional(typed, "target", 200);
    boolean whole = scope == Halt.Scope.TEAM || scope == Halt.Scope.ORGANISATION;
    if (whole != name.isEmpty()) {
      throw Refusal.badInput(
          "terms-invalid",
          "A halt on the %s %s."
              .formatted(scope.word(), whole ? "names no target" : "must name it"),
          "Choose the scope that you mean.");
    }
    return switch (scope) {
      case TEAM, ORGANISATION -> null;
      case TASK -> Tasks.nameOf(team.tx(), team.id(), name);
      // A task keeps the bots and repository of the policy under which it was submitted.
      case BOT ->
          among(
              team,
              scope,
              name,
              team.policy().bots().stream().map(BotSpec::name),
              "select distinct bot from run where team_id = ? and bot is not null");
      case REPOSITORY ->
          among(
              team,
              scope,
              name,
              team.policy().repositories().stream().map(RepositorySpec::name),
              "select distinct repository from task where team_id = ?");
    };
  }

  private static String among(
      LockedTeam team, Halt.Scope scope, String name, Stream<String> current, String earlier) {
    List<String> known = new ArrayList<>(current.toList());
    if (known.stream().noneMatch(name::equalsIgnoreCase)) {
      known.addAll(team.tx().list(earlier, row -> row.getString(1), team.id().team()));
    }
    return known.stream()
        .filter(name::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(() ->
            Refusal.badInput(
                "unknown-" + scope.word(),
                "The team has no %s %s.".formatted(scope.word(), Printable.quoted(name)),
                known.isEmpty()
                    ? "Halt the team."
                    : Spelling.advice(name, known.stream().distinct().toList())));
  }
}
