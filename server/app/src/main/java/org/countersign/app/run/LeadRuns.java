package org.countersign.app.run;

import jakarta.inject.Inject;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.countersign.app.Service;
import org.countersign.app.gateway.LeadLine;
import org.countersign.app.harness.HarnessCatalogue;
import org.countersign.app.jobs.Lease;
import org.countersign.core.CommitId;
import org.countersign.core.Home;
import org.countersign.core.brief.PathRules;
import org.countersign.core.chat.Turn;
import org.countersign.core.guard.Plan;
import org.countersign.core.harness.Assignment;
import org.countersign.core.harness.Harnesses;
import org.countersign.core.harness.Launch;
import org.countersign.core.harness.LeadTranscript;
import org.countersign.core.harness.Options;
import org.countersign.core.harness.Toolset;
import org.countersign.core.harness.WorkerReport;
import org.countersign.core.sandbox.Confinement;
import org.countersign.core.sandbox.Ending;
import org.countersign.core.sandbox.Mount;
import org.countersign.core.sandbox.PathView;
import org.countersign.core.sandbox.Profile;
import org.countersign.core.sandbox.SandboxPaths;
import org.countersign.core.task.RunView;
import org.countersign.core.team.BotSpec;
import org.countersign.core.team.Casting.Cast;
import org.countersign.core.team.DataClass;
import org.countersign.core.team.ProviderSpec;
import org.countersign.core.team.Role;
import org.countersign.core.team.TeamSpec;
import org.jspecify.annotations.Nullable;

/** Runs the lead for one turn. Its sandbox is empty, whatever the team file gives the bot. */
@Service
public final class LeadRuns {
  private static final int DEFAULT_TURNS = 40;

  /** What the lead is asked. {@code data} is the highest class that it may be shown. */
  public record Order(
      Lease lease, TeamSpec policy, Cast cast, DataClass data, String message, String prompt) {}

  /** How it ended, and why if it has not answered. */
  public record Outcome(Turn.State state, String reason) {}

  private record Desk(Lease lease, TeamSpec policy, Errand errand) implements Venue {
    @Override
    public CommitId commit() {
      return NO_COMMIT;
    }

    @Override
    public CommitId base() {
      return NO_COMMIT;
    }

    @Override
    public @Nullable String imageOf(@Nullable BotSpec bot) {
      return bot == null ? null : bot.image();
    }
  }

  private final Home home;
  private final Supervisor supervisor;
  private final HarnessCatalogue harnesses;

  @Inject
  LeadRuns(Home home, Supervisor supervisor, HarnessCatalogue harnesses) {
    this.home = home;
    this.supervisor = supervisor;
    this.harnesses = harnesses;
  }

  /** The reason is a bot's text, and is not masked yet. */
  public Outcome run(Order order, LeadTranscript transcript) {
    BotSpec bot = order.cast().bot();
    Launch launch = launch(order);
    try (RunFolder folder = new RunFolder(home)) {
      folder.writeInput(SandboxPaths.BRIEF, order.message() + "\n");
      Path prompt = folder.writeInput(SandboxPaths.PROMPT, order.prompt());
      List<Mount> mounts = folder.botMounts(true);
      harnesses
          .require(bot)
          .ifPresent(programs -> mounts.add(new Mount(programs, SandboxPaths.HARNESS, false)));
      Map<String, Object> facts = new HashMap<>();
      harnesses.acceptedBy(bot).ifPresent(person -> facts.put("untested_accepted_by", person));
      RunOutcome outcome =
          supervisor.run(
              new Desk(order.lease(), order.policy(), new Errand(order.data(), new TreeMap<>())),
              new RunOrder(
                  RunView.Kind.LEAD,
                  order.cast(),
                  launch,
                  transcript,
                  mounts,
                  launch.promptOnStandardInput() ? prompt : null,
                  bot.toolchain(),
                  empty(bot),
                  BotRuns.limits(bot),
                  List.of(),
                  order.prompt(),
                  Plan.NONE,
                  facts));
      return judge(outcome, transcript);
    }
  }

  private static Launch launch(Order order) {
    Cast cast = order.cast();
    BotSpec bot = cast.bot();
    return Harnesses.adapter(bot.harness())
        .launch(
            new Assignment(
                Role.LEAD,
                bot.command(),
                Providers.of(order.policy(), cast).map(ProviderSpec::api).orElse(null),
                cast.model(),
                Venue.NO_COMMIT,
                Objects.requireNonNullElse(bot.limits().turns(), DEFAULT_TURNS),
                false,
                new Options(
                    cast.effort(),
                    bot.handling().arguments(),
                    Options.Conversation.DISCARDED,
                    false),
                Toolset.only(LeadLine.NAME)));
  }

  private static Confinement empty(BotSpec bot) {
    return new Confinement(
        Profile.EXCLUSIVE,
        PathView.WHOLE.within(PathRules.of(List.of()), null, null),
        List.of(),
        List.of(),
        false,
        bot.sandboxOrDefault().env(),
        null,
        List.of());
  }

  private static Outcome judge(RunOutcome outcome, LeadTranscript transcript) {
    if (outcome.budgetReached() != null) {
      return new Outcome(Turn.State.LIMITED, outcome.budgetReached());
    }
    if (outcome.ending().kind() != Ending.Kind.EXITED) {
      return new Outcome(Turn.State.LIMITED, outcome.ending().detail());
    }
    WorkerReport report = transcript.worker(outcome.ending().exitCode(), null);
    return switch (report.status()) {
      case FAILED ->
          new Outcome(
              Turn.State.FAILED,
              outcome.trouble() == null ? report.summary() : outcome.trouble().reason());
      case LIMITED ->
          new Outcome(Turn.State.LIMITED, "The lead has used all its turns. Ask for less at once.");
      case DONE, QUESTION, BLOCKED -> new Outcome(Turn.State.ANSWERED, "");
    };
  }
}
