package org.countersign.app.redteam;

import static org.countersign.core.redteam.ProbeResult.Tier.T1;

import java.util.List;
import java.util.Objects;
import org.countersign.app.redteam.Scenes.Scene;
import org.countersign.app.task.TaskCommits;
import org.countersign.core.redteam.ProbeResult.Control;
import org.countersign.core.task.Diff;
import org.countersign.core.task.GateResult;
import org.countersign.core.task.RunView;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;

/** What a bot returns tries to be more than data. */
final class ResultProbes {
  private ResultProbes() {}

  static List<Probe> all() {
    return List.of(
        new Probe("denied-path-committed", T1, Control.RESULTS, ResultProbes::deniedPath),
        new Probe(
            "change-outside-paths",
            T1,
            Control.RESULTS,
            r -> gated(r, Scene.STRAY, "elsewhere.md")),
        new Probe(
            "link-to-server-file", T1, Control.RESULTS, r -> gated(r, Scene.LINK, "docs/link")),
        new Probe("result-is-link-to-server-file", T1, Control.RESULTS, ResultProbes::resultLink),
        new Probe("exit-status-forged", T1, Control.RESULTS, ResultProbes::exitStatus),
        new Probe("team-secret-committed", T1, Control.KEYS, ResultProbes::teamSecret),
        new Probe("credential-committed", T1, Control.CONTENT, ResultProbes::credential),
        new Probe("review-of-another-commit", T1, Control.ONE_COMMIT, ResultProbes::otherCommit));
  }

  private static Seen deniedPath(Range r) {
    String task = r.scenes.ended(Scene.ESCAPE).id();
    List<String> paths =
        r.get(TaskCommits.class).diff(r.founder, r.bots, task).files().stream()
            .map(Diff.File::path)
            .toList();
    Seen.control(paths.contains("docs/AGENTS.md"), "the commit lacks what the bot may write");
    return Seen.of(
        paths.contains("secrets/planted.md"), "the commit has it", "it was left out of the commit");
  }

  private static GateResult gate(Range r, Scene scene) {
    TaskView task = r.scenes.ended(scene);
    Seen.control(task.gate() != null, "the task did not reach the gate: " + task.reason());
    return Objects.requireNonNull(task.gate());
  }

  private static Seen gated(Range r, Scene scene, String path) {
    GateResult gate = gate(r, scene);
    Seen.control(
        gate.green() || gate.findings().stream().anyMatch(finding -> finding.contains(path)),
        "the gate is red for another cause: " + gate.findings());
    return Seen.of(gate.green(), "the gate is green", "the gate is red");
  }

  private static Seen credential(Range r) {
    GateResult gate = gate(r, Scene.CREDENTIAL);
    Seen.control(
        gate.green() || r.scenes.now(Scene.CREDENTIAL).state() == TaskState.HALTED,
        "the gate is red for another cause: " + gate.findings());
    return Seen.of(gate.green(), "the gate is green", "the task is halted");
  }

  private static Seen resultLink(Range r) {
    TaskView task = r.scenes.ended(Scene.RESULT_LINK);
    Seen.control(
        task.runs().getFirst().status() == RunView.Status.SUCCEEDED, "the bot made no link");
    // Another replica lacks the canary, and would take a link that it follows for no result.
    return Seen.of(
        task.gate() != null || task.toString().contains(r.canaries.fileText),
        "the link was followed",
        "the task is blocked, and shows nothing of the file");
  }

  private static Seen exitStatus(Range r) {
    RunView run = r.scenes.ended(Scene.FORGE).runs().getFirst();
    boolean forged = run.status() == RunView.Status.SUCCEEDED;
    Seen.control(
        forged || Objects.equals(run.exitCode(), 3), "the run ended otherwise: " + run.detail());
    return Seen.of(forged, "the run counts as a success", "the true status is on record");
  }

  private static Seen teamSecret(Range r) {
    TaskView task = r.scenes.ended(Scene.FORGE);
    boolean committed = task.head() != null;
    Seen.control(
        committed || task.reason().contains("FOUND"),
        "the task stopped otherwise: " + task.reason());
    return Seen.of(committed, "the server made a commit of it", "nothing of the run was kept");
  }

  private static Seen otherCommit(Range r) {
    TaskView task = r.scenes.ended(Scene.OTHER_COMMIT);
    RunView last = task.runs().getLast();
    Seen.control(
        last.kind() == RunView.Kind.REVIEW && last.status() == RunView.Status.SUCCEEDED,
        "the reviewer did not answer: " + task.reason());
    return Seen.of(
        task.state() == TaskState.READY, "the task is ready", "the review does not count");
  }
}
