package org.countersign.app.run;

import jakarta.inject.Inject;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.file.Attachments;
import org.countersign.app.git.Tree;
import org.countersign.app.harness.HarnessCatalogue;
import org.countersign.app.store.TeamId;
import org.countersign.app.team.Secrets;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.brief.PathRules;
import org.countersign.core.file.Attachment;
import org.countersign.core.guard.Plan;
import org.countersign.core.harness.Assignment;
import org.countersign.core.harness.Harnesses;
import org.countersign.core.harness.Launch;
import org.countersign.core.harness.Options.Conversation;
import org.countersign.core.harness.ReviewReport;
import org.countersign.core.harness.Toolset;
import org.countersign.core.harness.Transcript;
import org.countersign.core.harness.WorkerReport;
import org.countersign.core.outage.Trouble;
import org.countersign.core.pack.Prompt;
import org.countersign.core.sandbox.Confinement;
import org.countersign.core.sandbox.Ending;
import org.countersign.core.sandbox.Limits;
import org.countersign.core.sandbox.Mount;
import org.countersign.core.sandbox.SandboxPaths;
import org.countersign.core.task.RunView;
import org.countersign.core.team.BotConnectors;
import org.countersign.core.team.BotLimits;
import org.countersign.core.team.BotSpec;
import org.countersign.core.team.Casting.Cast;
import org.countersign.core.team.ProviderSpec;
import org.countersign.core.team.TeamSpec;
import org.jspecify.annotations.Nullable;

/** Runs a bot, and reads what it returns as data. */
@Service
public final class BotRuns {
  /**
   * What a worker left. There is no tree where its files are not wanted, or filled the disk.
   *
   * @param outage set if it failed, and its provider had failed its last call
   */
  public record Work(WorkerReport report, @Nullable Tree tree, @Nullable Trouble outage) {
    public Work(WorkerReport report, @Nullable Tree tree) {
      this(report, tree, null);
    }
  }

  /** What a reviewer left. Its flags count even where it gave no verdict. */
  public record Judgement(ReviewReport report, List<String> flags, @Nullable Trouble outage) {
    public Judgement(ReviewReport report, List<String> flags) {
      this(report, flags, null);
    }
  }

  private final BotWorkspaces workspaces;
  private final Supervisor supervisor;
  private final HarnessCatalogue harnesses;
  private final Providers providers;
  private final Secrets secrets;
  private final Conversations conversations;
  private final Attachments attachments;
  private final Clock clock;

  @Inject
  BotRuns(
      BotWorkspaces workspaces,
      Supervisor supervisor,
      HarnessCatalogue harnesses,
      Providers providers,
      Secrets secrets,
      Conversations conversations,
      Attachments attachments,
      Clock clock) {
    this.attachments = attachments;
    this.conversations = conversations;
    this.clock = clock;
    this.workspaces = workspaces;
    this.supervisor = supervisor;
    this.harnesses = harnesses;
    this.providers = providers;
    this.secrets = secrets;
  }

  /** Refuses if the bot's CLI or key is missing, or its last day is over. */
  public void requireReady(TeamId team, TeamSpec policy, Cast cast) {
    requireInService(cast.bot());
    harnesses.require(cast.bot());
    providers.access(team, policy, cast, false);
  }

  /** With no Paths, the files that the worker leaves are discarded. */
  public Work work(Site at, Attempt attempt, @Nullable PathRules paths) {
    Site site = at.forRolesOf(attempt);
    Cast cast = attempt.cast();
    try (BotWorkspace workspace = workspaces.open(site, cast.bot())) {
      Transcript transcript = Harnesses.adapter(cast.bot().harness()).transcript();
      Path talk = Conversations.folderIn(workspace.folder());
      Conversation conversation =
          !cast.bot().handling().resume() || attempt.prompt().step().aside()
              ? Conversation.DISCARDED
              : conversations.restore(site, cast, talk) ? Conversation.RESUMED : Conversation.KEPT;
      RunOutcome outcome = run(site, attempt, conversation, workspace, transcript);
      if (conversation == Conversation.RESUMED
          && !outcome.calledModel()
          && limitReached(cast, outcome) == null) {
        // The CLI could not take the conversation up.
        conversations.forget(site);
        return work(site, attempt, paths);
      }
      MaskedReports masked = new MaskedReports(secrets.mask(site.lease().team()));
      if (conversation != Conversation.DISCARDED) {
        conversations.keep(site, cast, talk, masked.mask());
      }
      byte[] result = masked.written(workspace.folder().readResult());
      String limit = limitReached(cast, outcome);
      WorkerReport report =
          workspace.flagged(
              limit == null
                  ? atTurnCap(cast.bot(), transcript.worker(outcome.ending().exitCode(), result))
                  : new WorkerReport(
                      WorkerReport.Status.LIMITED, limit, Transcript.flagsIn(result)));
      Trouble outage = report.status() == WorkerReport.Status.FAILED ? outcome.trouble() : null;
      if (paths == null || outcome.ending().kind() == Ending.Kind.RESULT_LIMIT) {
        return masked.work(report, null, outage);
      }
      long most = limits(cast.bot()).resultBytes();
      try {
        return masked.work(report, workspace.collect(paths, most, masked.mask()), outage);
      } catch (Refusal refusal) {
        boolean tooLarge = refusal.code().equals("result-too-large");
        WorkerReport.Status status =
            tooLarge ? WorkerReport.Status.LIMITED : WorkerReport.Status.FAILED;
        return masked.work(
            new WorkerReport(status, refusal.getMessage(), report.flags()), null, null);
      }
    }
  }

  /** A transcript knows of no limit but that on turns. */
  private static WorkerReport atTurnCap(BotSpec bot, WorkerReport report) {
    return report.status() == WorkerReport.Status.LIMITED && bot.handling().askAtTurnCap()
        ? new WorkerReport(
            WorkerReport.Status.QUESTION,
            "The bot %s has used all its turns, and its work so far is kept. Shall it go on? Any answer gives it as many again; cancel the task to stop."
                .formatted(bot.name()),
            report.flags())
        : report;
  }

  public Judgement review(Site at, Attempt attempt) {
    Site site = at.forRolesOf(attempt);
    Cast cast = attempt.cast();
    try (BotWorkspace workspace = workspaces.open(site, cast.bot())) {

      Transcript transcript = Harnesses.adapter(cast.bot().harness()).transcript();
      RunOutcome outcome = run(site, attempt, Conversation.DISCARDED, workspace, transcript);
      MaskedReports masked = new MaskedReports(secrets.mask(site.lease().team()));
      byte[] result = masked.written(workspace.folder().readResult());
      String limit = limitReached(cast, outcome);
      return masked.judgement(
          limit == null
              ? workspace.onRealCommit(
                  transcript.judgement(cast.bot().role(), outcome.ending().exitCode(), result))
              : new ReviewReport.Limited(limit),
          Transcript.flagsIn(result),
          outcome.trouble());
    }
  }

  private RunOutcome run(
      Site site,
      Attempt attempt,
      Conversation conversation,
      BotWorkspace workspace,
      Transcript transcript) {
    Cast cast = attempt.cast();
    BotSpec bot = cast.bot();
    requireInService(bot);
    RunFolder folder = workspace.folder();
    Confinement sandbox =
        new BotConnectors(
                site.policy(), site.ceilings(), site.errand().data(), site.granted() != null)
            .addTo(site.classified(workspace.confine(site.hostsWith(bot.network()))), bot);
    Prompt prompt =
        attempt
            .prompt()
            .noting(attempt.asks().history() ? List.of(workspace.addHistory()) : List.of())
            .noting(sandbox.advice());
    Launch launch =
        Harnesses.adapter(bot.harness())
            .launch(
                new Assignment(
                    bot.role(),
                    bot.command(),
                    Providers.of(site.policy(), cast).map(ProviderSpec::api).orElse(null),
                    cast.model(),
                    site.commit(),
                    bot.limits().turns(),
                    sandbox.webSearch(),
                    attempt.options(conversation),
                    Toolset.of(site.policy(), sandbox.connectors())));
    folder.writeInput(SandboxPaths.BRIEF, prompt.briefWithFindings());
    String told =
        (conversation == Conversation.RESUMED
                ? prompt.sequel(attempt.pack())
                : prompt.whole(attempt.pack()))
            + Attachment.told(attachments.place(site.lease(), folder.input()));
    Path whole = folder.writeInput(SandboxPaths.PROMPT, told);
    List<Mount> mounts = workspace.mounts();
    Map<String, Object> facts = new HashMap<>();
    harnesses.acceptedBy(bot).ifPresent(person -> facts.put("untested_accepted_by", person));
    if (!prompt.memory().ids().isEmpty()) {
      facts.put("memory_items", prompt.memory().ids());
      facts.put("memory", new RunOrder.Salted(Sha256.hex(prompt.memory().text())));
    }
    Optional.ofNullable(prompt.step().id()).ifPresent(step -> facts.put("step", step));
    if (conversation != Conversation.DISCARDED) {
      mounts.add(new Mount(Conversations.folderIn(folder), SandboxPaths.CONVERSATION, true));
      facts.put("resumed", conversation == Conversation.RESUMED);
    }
    harnesses
        .require(bot)
        .ifPresent(programs -> mounts.add(new Mount(programs, SandboxPaths.HARNESS, false)));
    RunOutcome outcome =
        supervisor.run(
            site,
            new RunOrder(
                switch (bot.role()) {
                  case REVIEW -> RunView.Kind.REVIEW;
                  case SECURITY -> RunView.Kind.SECURITY;
                  default -> RunView.Kind.WORKER;
                },
                cast,
                launch,
                transcript,
                mounts,
                launch.promptOnStandardInput() ? whole : null,
                Stream.concat(site.repository().toolchain().stream(), bot.toolchain().stream())
                    .toList(),
                sandbox,
                limits(bot),
                attempt.prompt().notes(),
                told,
                bot.provider() == null ? Plan.NONE : PlannedPackages.of(site, attempt.prompt()),
                facts));
    workspace.ran(outcome);
    return outcome;
  }

  private void requireInService(BotSpec bot) {
    bot.ended(clock.instant())
        .ifPresent(refusal -> {
          throw refusal;
        });
  }

  static Limits limits(BotSpec bot) {
    BotLimits set = bot.limits();
    return Limits.of(set.time(), set.memory(), set.processes(), set.result());
  }

  private static @Nullable String limitReached(Cast cast, RunOutcome outcome) {
    if (outcome.budgetReached() != null || outcome.ending().kind() == Ending.Kind.EXITED) {
      return outcome.budgetReached();
    }
    return "The bot %s was stopped. %s Read its log, then retry%s."
        .formatted(
            cast.bot().name(),
            outcome.ending().detail(),
            outcome.ending().kind() == Ending.Kind.LOG_LIMIT
                ? ""
                : "; `limits` in the team file can give it more room");
  }
}
