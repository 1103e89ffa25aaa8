package org.countersign.cli.team;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.client.TeamSummary;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code team}. */
@Command(
    name = "team",
    description = "Look at teams, and test their connections.",
    subcommands = {TeamCommand.ListTeams.class, TeamCommand.Show.class, ConnectionsCommand.class})
public final class TeamCommand {
  @Command(name = "list", description = "List your teams.")
  static final class ListTeams implements Callable<Integer> {
    private final Invocation invocation;

    ListTeams(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      List<TeamSummary> teams = TeamSummary.all(ApiClient.of(invocation));
      invocation.output().result(Map.of("teams", teams), () -> print(teams));
      return 0;
    }

    private void print(List<TeamSummary> teams) {
      if (teams.isEmpty()) {
        invocation.output().line("No teams. `countersign init` proposes a team file.");
        return;
      }
      List<List<String>> rows = new ArrayList<>();
      rows.add(List.of("TEAM", "REPOSITORIES", "BOTS"));
      for (TeamSummary team : teams) {
        List<String> bots = team.bots().stream().map(TeamSummary.Bot::name).toList();
        rows.add(
            List.of(team.name(), String.join(", ", team.repositories()), String.join(", ", bots)));
      }
      invocation.output().table(rows);
    }
  }

  @Command(name = "show", description = "Show a team's repositories, bots and secrets.")
  static final class Show implements Callable<Integer> {
    private final Invocation invocation;

    @Parameters(arity = "0..1", paramLabel = "TEAM", description = "The same as --team.")
    private @Nullable String name;

    @Mixin private final TeamOption option = new TeamOption();

    Show(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      ApiClient api = ApiClient.of(invocation);
      String path = ApiClient.path("/teams/%s", name == null ? option.resolve(api) : name);
      TeamSummary team = api.get(path, TeamSummary.class);
      invocation.output().result(team, () -> print(team));
      return 0;
    }

    private void print(TeamSummary team) {
      Output output = invocation.output();
      output.line("Team " + team.name());
      output.section("Repositories", team.repositories());
      output.section(
          "Bots",
          team.bots().stream()
              .map(bot -> "%s: %s, on %s".formatted(bot.name(), bot.role(), bot.harness()))
              .toList());
      output.section(
          "Secrets",
          team.secrets().stream()
              .map(secret -> secret.name() + (secret.set() ? ": set" : ": not set"))
              .toList());
    }
  }
}
