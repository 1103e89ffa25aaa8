package org.countersign.app.doctor;

import jakarta.inject.Inject;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.harness.HarnessCatalogue;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.core.Refusal;
import org.countersign.core.doctor.Check;
import org.countersign.core.harness.Harnesses;
import org.countersign.core.sandbox.SandboxPaths;
import org.countersign.core.team.BotSpec;
import org.countersign.core.team.Harness;

/** Asks each release of a CLI that a bot names for its version, in a sandbox. */
@Service
final class HarnessesCheckup implements Checkup {

  private final Database database;
  private final Decisions decisions;
  private final AllTeams teams;
  private final HarnessCatalogue catalogue;
  private final Trials trials;

  @Inject
  HarnessesCheckup(
      Database database,
      Decisions decisions,
      AllTeams teams,
      HarnessCatalogue catalogue,
      Trials trials) {
    this.database = database;
    this.decisions = decisions;
    this.teams = teams;
    this.catalogue = catalogue;
    this.trials = trials;
  }

  @Override
  public String subject() {
    return "harnesses";
  }

  @Override
  public List<Check> run(Caller operator) {
    Map<String, BotSpec> releases = new TreeMap<>();
    for (AllTeams.Team team : teams.seenBy(operator)) {
      for (BotSpec bot : bots(team.id())) {
        Harnesses.version(bot)
            .ifPresent(version -> releases.putIfAbsent(bot.harness().word() + " " + version, bot));
      }
    }
    return releases.entrySet().stream()
        .map(release -> ask(operator, release.getKey(), release.getValue()))
        .toList();
  }

  private List<BotSpec> bots(TeamId team) {
    try {
      return database.call(team.organisation(), tx -> decisions.policy(tx, team)).bots();
    } catch (Refusal reportedWithTheKeys) {
      return List.of();
    }
  }

  private Check ask(Caller operator, String release, BotSpec bot) {
    Optional<Path> folder;
    try {
      folder = catalogue.require(bot);
    } catch (Refusal refusal) {
      // Its reason would name the bot, which may be another organisation's.
      return Check.fail(
          release,
          "A bot names this release, which is not installed or not accepted.",
          refusal.remedy());
    }
    String program =
        bot.harness() == Harness.CLAUDE ? Harnesses.CLAUDE_PROGRAM : Harnesses.CODEX_PROGRAM;
    Trials.Result result;
    try (Trials.Trial trial = trials.open(operator)) {
      folder.ifPresent(found -> trial.mount(found, SandboxPaths.HARNESS, false));
      result =
          trial.run(
              List.of(SandboxPaths.HARNESS + "/" + program, "--version"), Map.of(), List.of());
    } catch (Refusal refusal) {
      return Check.notDemonstrated(release, refusal.reason(), refusal.remedy());
    }
    if (!result.ending().succeeded()
        || !List.of(result.printed().split("\\s+"))
            .contains(Harnesses.version(bot).orElseThrow())) {
      return Check.fail(
          release,
          "The program does not report this version." + "\n" + result.explanation(),
          folder
              .map(found -> "Delete %s, and install the harness again.".formatted(found))
              .orElse(
                  "Build the bot image of this release, and name it in the runner's settings."));
    }
    return catalogue.acceptedBy(bot).isPresent()
        ? Check.warn(
            release,
            "It starts, but Countersign is not tested with this release.",
            "Remove the version from the bots that name it.")
        : Check.pass(release, "It starts in a sandbox, and reports this version.");
  }
}
