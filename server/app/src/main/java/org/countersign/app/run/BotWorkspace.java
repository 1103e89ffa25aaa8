package org.countersign.app.run;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.countersign.app.git.Sight;
import org.countersign.app.git.Tree;
import org.countersign.app.sandbox.KeptFolders;
import org.countersign.core.brief.PathRules;
import org.countersign.core.harness.ReviewReport;
import org.countersign.core.harness.WorkerReport;
import org.countersign.core.mask.SecretMask;
import org.countersign.core.sandbox.Confinement;
import org.countersign.core.sandbox.Ending;
import org.countersign.core.sandbox.KeptStorage;
import org.countersign.core.sandbox.Mount;
import org.countersign.core.team.BotSpec;
import org.jspecify.annotations.Nullable;

/** The files of one bot's run: what it is shown, and what is taken back. */
final class BotWorkspace implements AutoCloseable {
  private final Site site;
  private final BotSpec bot;
  private final Sight sight;
  private final RunFolder folder;
  private final List<String> flags = new ArrayList<>();
  private Set<String> fromSetup = Set.of();
  private UnaryOperator<Confinement> withholding = UnaryOperator.identity();
  private KeptFolders.@Nullable Copy storage;
  private long storageSize;

  BotWorkspace(Site site, BotSpec bot, Sight sight, RunFolder folder) {
    this.site = site;
    this.bot = bot;
    this.sight = sight;
    this.folder = folder;
  }

  RunFolder folder() {
    return folder;
  }

  void gotFromSetup(Set<String> paths) {
    fromSetup = paths;
  }

  void gotStorage(KeptFolders.Copy copy, long size) {
    storage = copy;
    storageSize = size;
  }

  /** Has the run's record say that it lacks something which the ceilings would allow. */
  void lacks(UnaryOperator<Confinement> without) {
    UnaryOperator<Confinement> earlier = withholding;
    withholding = sandbox -> without.apply(earlier.apply(sandbox));
  }

  /** The effective sandbox of a run that asks for these hosts. Ask once, with all of them. */
  Confinement confine(List<String> hosts) {
    Confinement sandbox =
        withholding.apply(site.ceilings().ofBot(bot.sandboxOrDefault(), hosts, bot.webSearch()));
    return sandbox.seeing(sandbox.paths().within(site.granted(), null, null));
  }

  /** Returns what the bot is to be told of it. */
  String addHistory() {
    return "`git log` has %d commits from before the base. It ends before any that holds a file which this bot may not read."
        .formatted(site.git().addHistory(sight, folder.workspace()));
  }

  List<Mount> mounts() {
    List<Mount> mounts = folder.botMounts(bot.role().judges());
    if (storage != null) {
      mounts.add(new Mount(folder.storage(), KeptStorage.PATH, true));
    }
    return mounts;
  }

  /** Keeps its storage, unless the run was cut short and may have left it half written. */
  void ran(RunOutcome outcome) {
    if (storage != null && outcome.ending().kind() == Ending.Kind.EXITED) {
      storage
          .keep(storageSize, sight.paths(), site.errand().data())
          .ifPresent(why ->
              flags.add(
                  "What the bot %s wrote to its storage in this run was not kept: %s."
                      .formatted(bot.name(), why)));
    }
  }

  /** The report, with what a person should know of the workspace. */
  WorkerReport flagged(WorkerReport report) {
    return new WorkerReport(
        report.status(),
        report.summary(),
        Stream.concat(report.flags().stream(), flags.stream()).toList(),
        report.remember());
  }

  /** A reviewer that asked git for the commit's id may have got that of a stand-in. */
  ReviewReport onRealCommit(ReviewReport report) {
    if (report instanceof ReviewReport.Checked(var commit, var findings, var raised)) {
      return new ReviewReport.Checked(sight.real(commit), findings, raised);
    }
    return report instanceof ReviewReport.Given given
        ? new ReviewReport.Given(
            given.verdict(), sight.real(given.commit()), given.findings(), given.flags())
        : report;
  }

  /** The whole tree with the worker's change in it. Refuses a change that cannot be kept. */
  Tree collect(PathRules paths, long maxBytes, SecretMask mask) {
    // What setup made is no part of the work, unless the brief allows it and the worker wrote to
    // it.
    Set<String> skipped = new HashSet<>(fromSetup);
    skipped.removeIf(path -> paths.allows(path) && folder.wasWritten(path));
    Tree tree =
        site.git()
            .collect(
                folder.workspace(),
                sight.commit(),
                site.base(),
                skipped,
                maxBytes,
                mask,
                sight.base());
    return site.git().widen(tree, sight);
  }

  @Override
  public void close() {
    if (storage != null) {
      storage.close();
    }
    folder.close();
  }
}
