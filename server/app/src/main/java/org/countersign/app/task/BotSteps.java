package org.countersign.app.task;

import jakarta.inject.Inject;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.countersign.app.Service;
import org.countersign.app.git.Tree;
import org.countersign.app.jobs.Failures;
import org.countersign.app.run.Attempt;
import org.countersign.app.run.BotRuns;
import org.countersign.app.run.Site;
import org.countersign.app.store.Database;
import org.countersign.core.CommitId;
import org.countersign.core.flow.Event;
import org.countersign.core.flow.Flow;
import org.countersign.core.flow.Progress;
import org.countersign.core.harness.ReviewReport;
import org.countersign.core.harness.WorkerReport;
import org.countersign.core.task.Review;
import org.countersign.core.team.Casting.Cast;
import org.jspecify.annotations.Nullable;

/** The steps that a bot does: picks it, briefs it, and turns what it returns into an event. */
@Service
final class BotSteps {

  private final BotRuns runs;
  private final TaskCommits commits;
  private final Database database;
  private final Failures failures;
  private final Clock clock;
  private final BotMemory memory;
  private final SecurityBriefing security;

  @Inject
  BotSteps(
      BotRuns runs,
      TaskCommits commits,
      Database database,
      Failures failures,
      Clock clock,
      BotMemory memory,
      SecurityBriefing security) {
    this.security = security;
    this.database = database;
    this.failures = failures;
    this.clock = clock;
    this.memory = memory;
    this.runs = runs;
    this.commits = commits;
  }

  Event.Result work(Task task, Site site) {
    String step = task.row().progress().step();
    return work(task, step, within(task, step, site));
  }

  Event.Result review(Task task, Site site) {
    String step = task.row().progress().step();
    return review(task, step, within(task, step, site));
  }

  /** Runs the steps that change nothing, all at once as far as the team has places. */
  Event.Result read(Task task, Site site) {
    List<String> steps = task.interpreter().toRead(task.row().progress());
    Site all = steps.size() > 1 ? site.shared() : site;
    return SideBySide.run(
        steps,
        Objects.requireNonNullElse(site.policy().parallelRuns(), Integer.MAX_VALUE),
        step ->
            failures.attempt(
                () ->
                    task.flow().step(step).kind() == Flow.Kind.AGENT
                        ? work(task, step, within(task, step, all))
                        : review(task, step, within(task, step, all)),
                TaskJobs::stopped));
  }

  private static Site within(Task task, String step, Site site) {
    return site.under(task.flow().step(step).asks().sandbox());
  }

  private List<Cast> routes(Task task, String step, Site site) {
    return database.call(task.team().organisation(), tx -> task.routes(tx, site.policy(), step));
  }

  private Event.Result work(Task task, String step, Site site) {
    Progress progress = task.row().progress();
    boolean writes = task.flow().step(step).writes();
    List<Cast> routes = routes(task, step, site);
    Cast cast = current(routes, progress);
    String bot = cast.bot().name();
    Attempt attempt = Briefing.of(task, step, site, cast, progress.findings());
    BotRuns.Work work =
        runs.work(
            site,
            memory.remind(task, step, site, attempt),
            writes && task.flow().publishes() ? task.row().paths() : null);
    WorkerReport report = work.report();
    List<String> flags = new ArrayList<>(report.flags());
    @Nullable CommitId head = progress.head();
    Tree tree = work.tree();
    boolean idle =
        report.status() == WorkerReport.Status.DONE
            && tree != null
            && site.git().sameTree(tree, site.base());
    boolean failed =
        idle
            || report.status() == WorkerReport.Status.FAILED
            || report.status() == WorkerReport.Status.BLOCKED;
    if (failed
        && writes
        && work.outage() == null
        && !progress.strong()
        && task.casts(site.policy()).hasStrongerThan(step, cast)) {
      return new Event.Outgrown(bot, idle ? "It changed nothing." : report.summary(), flags);
    }
    if (tree != null) {
      flags.addAll(tree.notes());
      if (site.git().sameTree(tree, site.base())) {
        head = null;
      } else if (!site.git().sameTree(tree, site.commit())) {
        head = commits.commitWork(task, site.git(), tree, site.base(), bot);
      }
    }
    flags.addAll(memory.keep(task, site, bot, report, head));
    if (work.outage() != null) {
      return new Event.Unserved(bot, work.outage(), routes.size(), clock.instant(), head, flags);
    }
    return switch (report.status()) {
      case DONE -> new Event.Worked(bot, Event.Worked.Status.DONE, head, report.summary(), flags);
      case QUESTION ->
          new Event.Worked(bot, Event.Worked.Status.QUESTION, head, report.summary(), flags);
      case LIMITED ->
          new Event.Worked(bot, Event.Worked.Status.LIMITED, head, report.summary(), flags);
      case BLOCKED ->
          new Event.Worked(
              bot,
              Event.Worked.Status.BLOCKED,
              head,
              "The bot %s cannot go on: %s".formatted(bot, report.summary()),
              flags);
      case FAILED ->
          new Event.Worked(
              bot,
              Event.Worked.Status.BLOCKED,
              head,
              "The bot %s failed. %s Read its log, then retry."
                  .formatted(bot, report.summary().strip().replaceFirst("(?<![.!?])\\z", ".")),
              flags);
    };
  }

  private Event.Result review(Task task, String step, Site site) {
    Progress progress = task.row().progress();
    List<Cast> routes = routes(task, step, site);
    Attempt attempt =
        Briefing.of(task, step, site, current(routes, progress), earlierFindings(progress));
    return judge(site, memory.remind(task, step, site, attempt), routes.size(), null);
  }

  Event.Result security(Task task, Site site) {
    List<Cast> routes =
        database.call(task.team().organisation(), tx -> task.securityBot(tx, site.policy()));
    if (routes.isEmpty()) {
      return new Event.Referred();
    }
    SecurityBriefing.Told told = security.of(task, site, current(routes, task.row().progress()));
    return judge(
        site,
        memory.remind(task, task.row().progress().step(), site, told.attempt()),
        routes.size(),
        told.threats());
  }

  private Event.Result judge(Site site, Attempt attempt, int routes, @Nullable String threats) {
    String bot = attempt.cast().bot().name();
    BotRuns.Judgement judged = runs.review(site, attempt);
    if (judged.outage() != null) {
      return new Event.Unserved(
          bot, judged.outage(), routes, clock.instant(), null, judged.flags());
    }
    return switch (judged.report()) {
      case ReviewReport.Given given ->
          new Event.Reviewed(bot, given.commit(), given.verdict(), given.findings(), given.flags());
      case ReviewReport.Checked(var commit, var findings, var flags) ->
          new Event.Checked(bot, commit, findings, flags, threats);
      case ReviewReport.Missing missing ->
          new Event.NoVerdict(bot, false, missing.why(), judged.flags());
      case ReviewReport.Limited limited ->
          new Event.NoVerdict(bot, true, limited.why(), judged.flags());
    };
  }

  /**
   * What the last round's review asked for. A reviewer is not given the gate's findings, since
   * those quote output that the worker's code wrote.
   */
  private static List<String> earlierFindings(Progress progress) {
    List<Review> earlier =
        progress.reviews().reversed().stream().skip(progress.counts().approvals()).toList();
    return earlier.stream()
        .takeWhile(review -> review.commit().equals(earlier.getFirst().commit()))
        .filter(review -> review.verdict() == Review.Verdict.CHANGES)
        .flatMap(review -> review.findings().stream())
        .distinct()
        .toList();
  }

  private static Cast current(List<Cast> routes, Progress progress) {
    return routes.get(
        progress.outage() == null ? 0 : Math.min(progress.outage().route(), routes.size() - 1));
  }
}
