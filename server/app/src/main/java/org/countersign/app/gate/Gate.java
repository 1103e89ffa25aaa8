package org.countersign.app.gate;

import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.dependency.NewDependencies;
import org.countersign.app.git.Change;
import org.countersign.app.git.Clone;
import org.countersign.app.run.CommandRuns;
import org.countersign.app.run.RunOutcome;
import org.countersign.app.run.Site;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Check;
import org.countersign.core.authority.TrustRoots;
import org.countersign.core.authority.Waived;
import org.countersign.core.brief.PathRules;
import org.countersign.core.brief.SensitivePaths;
import org.countersign.core.danger.Touch;
import org.countersign.core.pack.Prompt;
import org.countersign.core.task.Diff;
import org.countersign.core.task.GateResult;
import org.countersign.core.task.Unmet;
import org.countersign.core.team.GateCommand;

/**
 * Checks every path that a commit touches and the dependencies that it adds, and then runs the
 * team's gate commands.
 */
@Service
public final class Gate {
  private static final int MOST_FINDINGS = 50;

  /** Spends a waiver on a check that these paths, or none, have failed, and returns its id. */
  public interface Excuse {
    Optional<String> of(Check check, List<String> paths);
  }

  private final CommandRuns commands;
  private final NewDependencies dependencies;

  @Inject
  Gate(CommandRuns commands, NewDependencies dependencies) {
    this.dependencies = dependencies;
    this.commands = commands;
  }

  /**
   * Judges the site's commit against its base.
   *
   * @param barred what it may not change, whatever its Paths and waivers
   * @param conflicts the paths in which the worker was handed conflict markers
   */
  public GateResult judge(
      Site site, PathRules paths, SensitivePaths barred, List<String> conflicts, Excuse excuse) {
    List<Change> changes = site.git().changes(site.base(), site.commit());
    List<String> touched = changes.stream().map(Change::path).toList();
    List<String> gateFiles =
        touched.stream().filter(PathRules.of(site.repository().gateFiles())::allows).toList();
    List<String> trustRoots =
        Stream.concat(
                touched.stream().filter(TrustRoots::includes),
                Prompt.GUIDANCE_FILES.stream().filter(name -> readsOtherwise(site, name)))
            .distinct()
            .toList();
    List<String> outside = paths.outside(touched);
    List<String> findings =
        new ArrayList<>(
            unwaivable(site, conflicts, Stream.concat(gateFiles.stream(), trustRoots.stream())));
    findings.addAll(sensitive(site, touched, barred));
    boolean hopeless = !findings.isEmpty();
    List<Waived> waivers = new ArrayList<>();
    Unmet unmet = null;
    if (!outside.isEmpty()) {
      String waiver = hopeless ? null : excuse.of(Check.PATHS, outside).orElse(null);
      String sequel =
          waiver == null ? "Undo that change." : "The waiver %s allows it.".formatted(waiver);
      findings.addAll(
          0,
          outside.stream()
              .map(path ->
                  "%s is outside the brief's Paths (%s). %s"
                      .formatted(path, String.join(", ", paths.patterns()), sequel))
              .toList());
      if (waiver != null) {
        waivers.add(new Waived(Check.PATHS, waiver));
      } else if (!hopeless) {
        unmet = Unmet.outside(site.commit(), outside);
      }
    }
    shorten(findings);
    // Before the command, which would run what a new dependency brings.
    NewDependencies.Judged added =
        hopeless || unmet != null
            ? NewDependencies.Judged.NOT
            : dependencies.judge(site, check -> excuse.of(check, List.of()));
    findings.addAll(0, added.findings());
    waivers.addAll(added.waivers());
    if (added.failed() != null && site.granted() == null) {
      unmet = new Unmet(added.failed(), site.commit(), List.of());
    } else if (added.failed() != null) {
      hopeless = true;
    }
    List<GateCommand> chosen =
        !hopeless && unmet == null ? GateCommand.chosenBy(touched, site.repository()) : List.of();
    boolean byPath = !site.repository().gates().isEmpty();
    Map<String, RunOutcome> failed = commands.failing(site, chosen);
    if (!failed.isEmpty()) {
      String waiver = excuse.of(Check.GATE_COMMAND, List.of()).orElse(null);
      if (waiver != null) {
        waivers.add(new Waived(Check.GATE_COMMAND, waiver));
      } else if (site.granted() == null) {
        unmet = new Unmet(Check.GATE_COMMAND, site.commit(), List.of());
      } else {
        // The command is the owner's, so no waiver of the holder's lifts it.
        hopeless = true;
      }
      String allowed = waiver == null ? "" : ", which the waiver " + waiver + " allows";
      findings.addAll(
          0,
          failed.entrySet().stream()
              .map(each ->
                  byPath
                      ? "The gate command %s failed%s. %s"
                          .formatted(each.getKey(), allowed, each.getValue().explanation())
                      : "The gate command failed%s. %s"
                          .formatted(allowed, each.getValue().explanation()))
              .toList());
    }
    return new GateResult(
        site.commit(),
        !hopeless && unmet == null,
        List.copyOf(findings),
        gateFiles,
        trustRoots,
        List.copyOf(waivers),
        unmet,
        filesDeleted(site, changes),
        null,
        null,
        added.report(),
        byPath ? chosen.stream().map(GateCommand::name).toList() : null);
  }

  /** A sensitive file may be a link, and so change with a file of any name. */
  private static List<String> sensitive(Site site, List<String> touched, SensitivePaths barred) {
    if (barred.isEmpty()) {
      return List.of();
    }
    return Stream.concat(
            touched.stream().filter(barred::includes),
            site.git().touchesBehind(site.base(), site.commit(), barred::includes).stream()
                .map(Touch::path))
        .distinct()
        .map(path ->
            "%s is a sensitive path, which only a task of the class security may change. Undo that change."
                .formatted(path))
        .toList();
  }

  private static int filesDeleted(Site site, List<Change> changes) {
    if (changes.stream().noneMatch(change -> change.kind() == Diff.Change.DELETED)) {
      return 0;
    }
    Map<String, String> after = site.git().files(site.commit());
    Map<String, String> before = site.git().files(site.base());
    Set<String> moved =
        after.entrySet().stream()
            .filter(file -> !before.containsKey(file.getKey()))
            .map(Map.Entry::getValue)
            .collect(Collectors.toSet());
    return (int)
        before.entrySet().stream()
            .filter(file -> !after.containsKey(file.getKey()) && !moved.contains(file.getValue()))
            .count();
  }

  /** An instruction file may be a link, and so change with a file of any name. */
  private static boolean readsOtherwise(Site site, String name) {
    return !Arrays.equals(guidance(site, site.base(), name), guidance(site, site.commit(), name));
  }

  private static byte[] guidance(Site site, CommitId commit, String name) {
    try {
      return site.git().read(commit, name, Prompt.LARGEST_GUIDANCE).orElse(new byte[0]);
    } catch (Refusal leftOutOfPrompts) {
      return new byte[0];
    }
  }

  private static List<String> unwaivable(Site site, List<String> conflicts, Stream<String> judges) {
    Clone git = site.git();
    List<String> findings = new ArrayList<>(git.escapingLinks(site.base(), site.commit()));
    for (String path : git.conflictMarkers(site.commit(), conflicts)) {
      findings.add(path + " still holds conflict markers. Resolve them.");
    }
    if (site.granted() != null) {
      git.changedLinks(site.base(), site.commit())
          .forEach(path ->
              findings.add(
                  path + " is a link, which could lead out of the grant's paths. Make it a file."));
      judges
          .distinct()
          .forEach(path ->
              findings.add(
                  path
                      + " defines the owner's gate or instructs its bots, which no grant covers. Undo that change."));
    }
    return findings;
  }

  private static void shorten(List<String> findings) {
    if (findings.size() > MOST_FINDINGS) {
      int more = findings.size() - MOST_FINDINGS;
      findings.subList(MOST_FINDINGS, findings.size()).clear();
      findings.add("There are %d more findings of these kinds.".formatted(more));
    }
  }
}
