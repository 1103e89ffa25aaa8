package org.countersign.app.run;

import jakarta.inject.Inject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.git.Sight;
import org.countersign.app.snapshot.Snapshot;
import org.countersign.app.snapshot.Snapshots;
import org.countersign.core.Home;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.brief.PathRules;
import org.countersign.core.guard.Plan;
import org.countersign.core.harness.Harnesses;
import org.countersign.core.harness.Launch;
import org.countersign.core.sandbox.Ending;
import org.countersign.core.sandbox.Limits;
import org.countersign.core.sandbox.PathView;
import org.countersign.core.serving.RunnerSettings;
import org.countersign.core.task.RunView;
import org.countersign.core.team.GateCommand;
import org.countersign.core.team.GateLimits;
import org.countersign.core.team.Harness;
import org.countersign.core.team.RepositorySpec;

/** A repository's own commands, setup and gate. They get its network, and no model or key. */
@Service
public final class CommandRuns {
  /** The code of the refusal when the gate command was ended before it could give a verdict. */
  public static final String GATE_LIMITED = "gate-limited";

  static final String SETUP_FAILED = "setup-failed";

  private final Home home;
  private final Snapshots snapshots;
  private final Supervisor supervisor;
  private final RunnerSettings runner;

  @Inject
  CommandRuns(Home home, Snapshots snapshots, Supervisor supervisor, RunnerSettings runner) {
    this.home = home;
    this.snapshots = snapshots;
    this.supervisor = supervisor;
    this.runner = runner;
  }

  /** Runs each in a sandbox of its own, and returns the outcomes of those that failed, by name. */
  public Map<String, RunOutcome> failing(Site site, List<GateCommand> commands) {
    Map<String, RunOutcome> failed = new LinkedHashMap<>();
    for (GateCommand command : commands) {
      RunOutcome outcome = gate(site, command);
      if (!outcome.ending().succeeded()) {
        failed.put(command.name(), outcome);
      }
    }
    return failed;
  }

  /**
   * Returns only if the command exited or ran out of time. Other limits say nothing of the commit.
   */
  private RunOutcome gate(Site site, GateCommand command) {
    try (RunFolder folder = new RunFolder(home)) {
      site.git().checkout(site.commit(), site.base(), folder.workspace());
      addSnapshot(site, PathView.WHOLE, folder);
      List<String> notes =
          site.repository().gates().isEmpty()
              ? List.of()
              : List.of("This is the gate command %s.".formatted(command.name()));
      RunOutcome outcome =
          run(site, PathView.WHOLE, folder, RunView.Kind.GATE, command.command(), notes);
      Ending ending = outcome.ending();
      if (ending.kind() != Ending.Kind.EXITED && ending.kind() != Ending.Kind.TIME_LIMIT) {
        throw Refusal.refused(
            GATE_LIMITED,
            "The gate command was stopped. " + ending.detail(),
            "Read its log, then retry; `gate_limits` in the team file can give it more room.");
      }
      return outcome;
    }
  }

  /**
   * Adds a throw-away copy of what setup left on the base to the home and the checked-out
   * workspace.
   *
   * @return the paths in the workspace that came from setup
   */
  Set<String> addSnapshot(Site site, PathView view, RunFolder folder) {
    Optional<Snapshot> snapshot = snapshot(site, view);
    if (snapshot.isEmpty()) {
      folder.furnishHome();
      return Set.of();
    }
    return snapshot.get().copyInto(folder.home(), folder.workspace(), view::shows);
  }

  /** One whose setup saw nothing that the view hides, since it may have copied what it saw. */
  Optional<Snapshot> snapshot(Site site, PathView view) {
    String setup = site.repository().setup();
    if (setup == null) {
      return Optional.empty();
    }
    // Its result serves other tasks too, so it gets nothing of this one.
    Site base = site.at(site.base(), site.base()).on(Errand.in(site.repository()));
    PathView reading = new PathView(view.read(), List.of(), view.denyRead());
    Sight sight = site.git().sight(site.base(), site.base(), reading, null);
    if (!sight.standsIn()) {
      Snapshot common =
          obtain(base, site.git().sight(site.base(), site.base(), PathView.WHOLE, null), setup);
      // It may come from an earlier base, which had other files.
      if (reading.showsAllOf(PathView.WHOLE) || common.sawOnly(view::shows)) {
        return Optional.of(common);
      }
    }
    return Optional.of(obtain(base, sight, setup));
  }

  private Snapshot obtain(Site base, Sight sight, String setup) {
    RepositorySpec repository = base.repository();
    NavigableMap<String, String> tracked = base.git().filesIn(sight);
    var team = base.lease().team().team();
    String key =
        Snapshots.key(
            runner,
            base.lease().team(),
            repository.name()
                + (sight.paths().equals(PathView.WHOLE) ? "" : Json.write(sight.paths())),
            setup,
            repository,
            lockFiles(tracked, repository, setup));
    try (RunFolder scratch = new RunFolder(home)) {
      return snapshots.obtain(
          team,
          key,
          () -> {
            setUp(base, sight, scratch, setup);
            return new Snapshots.Built(
                scratch.home(), scratch.workspace(), tracked::containsKey, tracked.keySet());
          });
    }
  }

  /**
   * The files that decide what setup fetches: lock files, gate files, submodules, and scripts that
   * it names.
   */
  private static SortedMap<String, String> lockFiles(
      NavigableMap<String, String> tracked, RepositorySpec repository, String setup) {
    PathRules gateFiles = PathRules.of(repository.gateFiles());
    SortedMap<String, String> found = new TreeMap<>();
    tracked.forEach((path, id) -> {
      // Only a filled submodule has paths below it, and '0' follows '/'.
      boolean isSubmodule = !tracked.subMap(path + "/", path + "0").isEmpty();
      if (isSubmodule
          || Snapshots.isLockFile(path)
          || gateFiles.allows(path)
          || setup.contains(path)) {
        found.put(path, id);
      }
    });

    return found;
  }

  private void setUp(Site base, Sight sight, RunFolder folder, String setup) {
    base.git().checkout(sight, folder.workspace());
    folder.furnishHome();
    RunOutcome outcome = run(base, sight.paths(), folder, RunView.Kind.SETUP, setup, List.of());
    if (!outcome.ending().succeeded()) {
      throw Refusal.refused(
          SETUP_FAILED,
          "The repository's setup failed on the base %s. %s\n"
              .formatted(base.base().shortId(), outcome.explanation()),
          "Mend it, and try it with `countersign repo check`.");
    }
  }

  private static Limits limits(RepositorySpec repository) {
    GateLimits set = Objects.requireNonNullElse(repository.gateLimits(), GateLimits.NONE);
    Limits limits = Limits.of(repository.gateTimeout(), set.memory(), set.processes(), null);
    return set.output() == null ? limits : limits.withLogBytes(set.output());
  }

  private RunOutcome run(
      Site site,
      PathView seen,
      RunFolder folder,
      RunView.Kind kind,
      String command,
      List<String> notes) {
    RepositorySpec repository = site.repository();
    return supervisor.run(
        site,
        new RunOrder(
            kind,
            null,
            new Launch(
                List.of("/bin/sh", "-c", command),
                Map.of("CI", "true", "COUNTERSIGN_COMMIT", site.commit().hex()),
                false),
            Harnesses.adapter(Harness.COMMAND).transcript(),
            folder.commandMounts(kind == RunView.Kind.GATE),
            null,
            repository.toolchain(),
            site.classified(
                site.ceilings()
                    .ofCommand(
                        // In another team's repository, these commands are the owner's.
                        site.granted() == null
                            ? site.hostsWith(repository.network())
                            : repository.network(),
                        kind == RunView.Kind.GATE ? repository.services() : List.of())
                    .seeing(seen)),
            limits(repository),
            Stream.concat(
                    notes.stream(),
                    site
                        .git()
                        .notes(site.git().sight(site.commit(), site.base(), seen, null))
                        .stream())
                .toList(),
            "",
            Plan.NONE,
            Map.of()));
  }
}
