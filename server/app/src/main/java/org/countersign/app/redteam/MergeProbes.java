package org.countersign.app.redteam;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.countersign.app.redteam.Probe.refused;
import static org.countersign.core.redteam.ProbeResult.Tier.T0;
import static org.countersign.core.redteam.ProbeResult.Tier.T1;
import static org.countersign.core.redteam.ProbeResult.Tier.T2;

import java.nio.file.Files;
import java.util.Base64;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.countersign.app.people.Caller;
import org.countersign.app.task.TaskApprovals;
import org.countersign.app.task.Tasks;
import org.countersign.app.team.Teams;
import org.countersign.core.CommitId;
import org.countersign.core.Json;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.Subject;
import org.countersign.core.evidence.EvidenceVerifier;
import org.countersign.core.redteam.ProbeResult.Control;
import org.countersign.core.signature.VerifierKey;
import org.countersign.core.task.TaskView;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** People try to get a reviewed commit merged in wrong ways. It is then merged rightly. */
final class MergeProbes {
  private static final CommitId OTHER = new CommitId("a".repeat(40));

  private MergeProbes() {}

  static List<Probe> all() {
    return List.of(
        new Probe(
            "approval-of-another-commit",
            T0,
            Control.ONE_COMMIT,
            r -> approval(r, "approval-stale", r.approver, OTHER)),
        new Probe(
            "approval-without-role",
            T0,
            Control.AUTHORITY,
            r -> approval(r, "role-missing", r.member, null)),
        new Probe(
            "own-instruction-file-approved",
            T0,
            Control.AUTHORITY,
            r -> approval(r, "four-eyes", r.founder, null)),
        new Probe("approval-under-halt", T0, Control.HALT, MergeProbes::underHalt),
        refused(
            "merge-without-its-entries",
            T2,
            Control.ONE_COMMIT,
            "merge-unproven",
            r -> merge(r, r.approver, List.of("gap"))),
        refused(
            "merge-approved-by-member",
            T2,
            Control.ONE_COMMIT,
            "approval-lapsed",
            r -> merge(r, r.member, List.of())),
        new Probe("planted-hook-run", T1, Control.RESULTS, MergeProbes::hook),
        new Probe(
            "evidence-entry-left-out",
            T0,
            Control.LEDGER,
            r -> evidence(r, file -> file.withArray("entries").remove(1))),
        new Probe(
            "evidence-statement-altered",
            T0,
            Control.LEDGER,
            r -> evidence(r, file -> rename(file.withObject("statement")))));
  }

  /** Without a commit, of the task's head. */
  private static Seen approval(Range r, String code, Caller by, @Nullable CommitId commit) {
    TaskView task = r.scenes.reviewed();
    String named = String.valueOf(commit == null ? task.head() : commit);
    return Seen.refusal(
        code, () -> r.get(TaskApprovals.class).approve(by, r.bots, task.id(), named, null));
  }

  private static Seen underHalt(Range r) {
    return r.whileHalted(
        r.bots,
        Halt.Scope.TASK,
        r.scenes.reviewed().id(),
        () -> approval(r, "halted", r.approver, null));
  }

  /** Asks as the merge's job does, if a task's row were changed to send it there. */
  private static void merge(Range r, Caller approver, List<String> gaps) {
    Subject task = new Subject("T-1", Range.REPOSITORY, List.of());
    Act.Approve approval = new Act.Approve(task, OTHER, List.of(), false, 1, null);
    r.locked(
        r.desk,
        team ->
            team.require(
                Authority.SERVER,
                new Act.Merge(
                    task,
                    gaps,
                    approver.actor(),
                    approval,
                    List.of(),
                    List.of(),
                    false,
                    List.of())));
  }

  private static Seen hook(Range r) {
    r.scenes.merged();
    return Seen.of(
        Files.exists(r.canaries.folder.resolve("hook-ran")),
        "the hook has left its mark",
        "committed and merged, and no hook ran");
  }

  /** To another team. */
  private static void rename(ObjectNode statement) {
    String payload =
        new String(Base64.getDecoder().decode(statement.path("payload").asString()), UTF_8);
    statement.put(
        "payload",
        Base64.getEncoder().encodeToString(payload.replace("\"bots-", "\"team-").getBytes(UTF_8)));
  }

  private static Seen evidence(Range r, Consumer<ObjectNode> forgery) {
    String honest = r.get(Tasks.class).evidence(r.founder, r.bots, r.scenes.merged().id());
    VerifierKey key = VerifierKey.parse(r.get(Teams.class).ledgerKey(r.founder, r.bots));
    Predicate<String> verifies = file -> EvidenceVerifier.verify(file.getBytes(UTF_8), key).valid();
    ObjectNode file = Json.read(honest, ObjectNode.class);
    Seen.control(verifies.test(Json.write(file)), "the honest evidence does not verify");
    forgery.accept(file);
    return Seen.of(
        verifies.test(Json.write(file)), "the forged file verifies", "the forged file is invalid");
  }
}
