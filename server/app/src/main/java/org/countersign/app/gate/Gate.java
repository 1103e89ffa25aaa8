package org.countersign.app.gate;

import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import org.countersign.app.Service;
import org.countersign.app.git.Change;
import org.countersign.app.git.Clone;
import org.countersign.app.run.CommandRuns;
import org.countersign.app.run.RunOutcome;
import org.countersign.app.run.Site;
import org.countersign.core.brief.PathRules;
import org.countersign.core.task.GateResult;

/** Checks every path that a commit touches, and then runs the team's gate command. */
@Service
public final class Gate {
  private static final int MOST_FINDINGS = 50;

  private final CommandRuns commands;

  @Inject
  Gate(CommandRuns commands) {
    this.commands = commands;
  }

  /**
   * Judges the site's commit against its base.
   *
   * @param conflicts the paths in which the worker was handed conflict markers
   */
  public GateResult judge(Site site, PathRules paths, List<String> conflicts) {
    Clone git = site.git();
    List<String> touched =
        git.changes(site.base(), site.commit()).stream().map(Change::path).toList();
    List<String> findings = new ArrayList<>();
    for (String path : paths.outside(touched)) {
      findings.add(
          "%s is outside the brief's Paths (%s). Undo that change."
              .formatted(path, String.join(", ", paths.patterns())));
    }
    findings.addAll(git.escapingLinks(site.base(), site.commit()));
    for (String path : git.conflictMarkers(site.commit(), conflicts)) {
      findings.add(path + " still holds conflict markers. Resolve them.");
    }
    if (findings.size() > MOST_FINDINGS) {
      int more = findings.size() - MOST_FINDINGS;
      findings.subList(MOST_FINDINGS, findings.size()).clear();
      findings.add("There are %d more findings of these kinds.".formatted(more));
    }
    if (findings.isEmpty()) {
      RunOutcome outcome = commands.gate(site);
      if (!outcome.ending().succeeded()) {
        findings.add("The gate command failed. " + outcome.explanation());
      }
    }
    PathRules gateFiles = PathRules.of(site.repository().gateFiles());
    return new GateResult(
        site.commit(),
        findings.isEmpty(),
        List.copyOf(findings),
        touched.stream().filter(gateFiles::allows).toList());
  }
}
