package org.countersign.cli.client;

import java.util.List;
import java.util.Optional;
import org.countersign.core.Refusal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --team}, which may be left out where there is only one. */
public final class TeamOption {
  @Option(
      names = "--team",
      paramLabel = "TEAM",
      description = "The team. Default: COUNTERSIGN_TEAM, or the only one.")
  private @Nullable String team;

  public boolean isGiven() {
    return team != null;
  }

  public String resolve(ApiClient api) {
    if (team != null) {
      return team;
    }
    Optional<String> preset = api.invocation().variable("COUNTERSIGN_TEAM");
    if (preset.isPresent()) {
      return preset.get().strip();
    }
    List<String> names = TeamSummary.all(api).stream().map(TeamSummary::name).toList();
    if (names.isEmpty()) {
      throw Refusal.notFound(
          "no-team",
          "There is no team yet.",
          "Make a team file with `countersign init`, and `countersign apply` it.");
    }
    if (names.size() > 1) {
      throw Refusal.badInput(
          "team-needed",
          "There are several teams: %s.".formatted(String.join(", ", names)),
          "Name one with --team, or in COUNTERSIGN_TEAM.");
    }
    return names.getFirst();
  }
}
