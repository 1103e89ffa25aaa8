package org.countersign.cli.demo;

import java.net.URI;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.TeamFiles;
import org.countersign.cli.client.TeamSummary;
import org.countersign.core.request.Changed;

/** Sets up the demo's team, under a name that no real team has. */
final class DemoTeam {
  private static final String FILE = "the demo's team file";
  private static final String SECRET = "STAND_IN_KEY";
  private static final Set<String> BOTS = Set.of("scripted-worker", "scripted-reviewer");

  /** The team of an earlier release's demo lacks it. */
  private static final String LEAD = "scripted-lead";

  private DemoTeam() {}

  /** Returns the team's name: {@code demo}, or {@code demo-2} if that is taken, and so on. */
  static String apply(ApiClient api, Sample sample, URI model, String key) {
    Map<String, TeamSummary> teams =
        TeamSummary.all(api).stream().collect(Collectors.toMap(TeamSummary::name, team -> team));
    String name = "demo";
    for (int n = 2; teams.containsKey(name) && !isOwn(api, teams.get(name), sample, model); n++) {
      name = "demo-" + n;
    }
    TeamFiles.apply(api, FILE, sample.teamFile(name, model), sample.folder(), false);
    api.put(
        ApiClient.path("/teams/%s/secrets/%s", name, SECRET), Map.of("value", key), Changed.class);
    return name;
  }

  /** It has the demo's bots, and applying the file would not touch its repositories. */
  private static boolean isOwn(ApiClient api, TeamSummary team, Sample sample, URI model) {
    return team.bots().stream()
            .map(TeamSummary.Bot::name)
            .filter(bot -> !bot.equals(LEAD))
            .collect(Collectors.toSet())
            .equals(BOTS)
        && TeamFiles.apply(api, FILE, sample.teamFile(team.name(), model), sample.folder(), true)
            .differences()
            .stream()
            .noneMatch(difference -> difference.startsWith("repositories.", "~ ".length()));
  }
}
