package org.countersign.app.task;

import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.countersign.app.Service;
import org.countersign.app.git.Tree;
import org.countersign.app.run.BotRuns;
import org.countersign.app.run.Site;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.flow.Event;
import org.countersign.core.flow.Progress;
import org.countersign.core.harness.ReviewReport;
import org.countersign.core.harness.WorkerReport;
import org.countersign.core.pack.Prompt;
import org.countersign.core.task.Review;
import org.countersign.core.team.Casting.Cast;
import org.countersign.core.text.Printable;
import org.countersign.core.text.TextFile;
import org.jspecify.annotations.Nullable;

/** The steps that a bot does: picks it, briefs it, and turns what it returns into an event. */
@Service
final class BotSteps {

  private final BotRuns runs;
  private final TaskCommits commits;

  @Inject
  BotSteps(BotRuns runs, TaskCommits commits) {
    this.runs = runs;
    this.commits = commits;
  }

  Event.Result work(Task task, Site site) {
    Progress progress = task.row().progress();
    Cast cast = task.worker(site.policy());
    String bot = cast.bot().name();
    Prompt prompt = prompt(task, site, cast, progress.findings());
    BotRuns.Work work =
        runs.work(
            site, cast, task.pack(), prompt, task.flow().publishes() ? task.row().paths() : null);
    WorkerReport report = work.report();
    List<String> flags = new ArrayList<>(report.flags());
    @Nullable CommitId head = progress.head();
    Tree tree = work.tree();
    if (tree != null) {
      flags.addAll(tree.notes());
      if (site.git().sameTree(tree, site.base())) {
        head = null;
      } else if (!site.git().sameTree(tree, site.commit())) {
        head = commits.commitWork(task, site.git(), tree, site.base(), bot);
      }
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

  Event.Result review(Task task, Site site) {
    Progress progress = task.row().progress();
    Cast cast = task.reviewer(site.policy());
    String bot = cast.bot().name();
    BotRuns.Judgement judged =
        runs.review(site, cast, task.pack(), prompt(task, site, cast, earlierFindings(progress)));
    return switch (judged.report()) {
      case ReviewReport.Given given ->
          new Event.Reviewed(bot, given.commit(), given.verdict(), given.findings(), given.flags());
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
    return progress.reviews().reversed().stream()
        .skip(progress.counts().approvals())
        .findFirst()
        .filter(review -> review.verdict() == Review.Verdict.CHANGES)
        .map(Review::findings)
        .orElse(List.of());
  }

  private static Prompt prompt(Task task, Site site, Cast cast, List<String> findings) {
    List<String> notes = new ArrayList<>(site.git().notes(site.shown(site.commit())));
    if (site.granted() != null) {
      notes.add(
          "This is another team's repository, and the workspace holds only %s. Its commits are stand-ins with other ids: the change so far is `git diff HEAD^`."
              .formatted(site.granted()));
    }
    CommitId base = site.shown(site.base());
    SortedMap<String, String> guidance = new TreeMap<>();
    for (String name : Prompt.GUIDANCE_FILES) {
      try {
        site.git()
            .read(base, name, Prompt.LARGEST_GUIDANCE)
            .map(bytes -> Printable.storable(TextFile.decode(bytes, name)))
            .filter(text -> !guidance.containsValue(text))
            .ifPresent(text -> guidance.put(name, text));
      } catch (Refusal unreadable) {
        notes.add("%s is left out of the prompt. %s".formatted(name, unreadable.reason()));
      }
    }
    return new Prompt(
        cast.bot().role(),
        task.row().brief(),
        task.row().progress().instructions(),
        findings,
        guidance,
        notes,
        site.commit(),
        site.base());
  }
}
