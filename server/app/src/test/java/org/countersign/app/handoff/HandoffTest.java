package org.countersign.app.handoff;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.app.task.TestTeam.refuses;

import java.nio.file.Path;
import java.time.Clock;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.countersign.app.authority.Inbox;
import org.countersign.app.memory.Pages;
import org.countersign.app.peer.PairedTeams;
import org.countersign.app.peer.PairedTeams.Side;
import org.countersign.app.post.Arrivals;
import org.countersign.app.post.Outbox;
import org.countersign.app.post.StoredEnvelopes;
import org.countersign.app.quarantine.Letters;
import org.countersign.app.quarantine.Quarantine;
import org.countersign.app.task.Alarms;
import org.countersign.app.task.Attempts;
import org.countersign.app.task.Steering;
import org.countersign.app.task.Tasks;
import org.countersign.app.task.TestTeam;
import org.countersign.app.task.Waivers;
import org.countersign.core.CommitId;
import org.countersign.core.Json;
import org.countersign.core.Sha256;
import org.countersign.core.authority.Check;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.Subject;
import org.countersign.core.envelope.Body;
import org.countersign.core.envelope.Dialect;
import org.countersign.core.envelope.Envelope;
import org.countersign.core.envelope.Envelopes;
import org.countersign.core.envelope.Kind;
import org.countersign.core.evidence.PeerEvidence;
import org.countersign.core.evidence.Verification;
import org.countersign.core.handoff.ResultCheck;
import org.countersign.core.handoff.ResultOrder;
import org.countersign.core.handoff.ResultPreview;
import org.countersign.core.memory.PageEdit;
import org.countersign.core.pack.Frame;
import org.countersign.core.peer.TermsForm;
import org.countersign.core.peer.Way;
import org.countersign.core.post.Arrival;
import org.countersign.core.quarantine.EnvelopeView;
import org.countersign.core.quarantine.Letter;
import org.countersign.core.request.HaltView;
import org.countersign.core.request.InboxItem;
import org.countersign.core.request.WaiverForm;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.SshKey;
import org.countersign.core.task.Diff;
import org.countersign.core.task.Review;
import org.countersign.core.task.RunView;
import org.countersign.core.task.ScanResult;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.countersign.core.team.DataClass;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Alder gives work to birch. Each has a database of its own, and their envelopes go by hand. */
class HandoffTest {
  private static final String TOKEN =
      "gh" + "p_" + "x7Kq2LmN9pRs" + "4TuV6wYz1AbC" + "3dEf5GhJ8kLo";
  private static final String BRIEF = "Paths: docs/**\nObjective: Write about quinces.";

  @TempDir Path folder;
  private Side alder;
  private Side birch;

  @BeforeEach
  void pair() {
    PairedTeams teams = PairedTeams.apart(folder);
    alder = teams.alder();
    birch = teams.birch();
    shareHistory();
  }

  @Test
  void aBriefComesBackAsAChangeThatEachSideHasJudged() {
    String asked = send(BRIEF, null);
    String theirs = apply(birch, carry(alder, asked, birch));
    assertThat(preview(theirs).obstacle()).contains("No change of T-1");
    refuses("wrong-state", () -> sendResult(theirs, null, "Soon."));
    // The work still builds on the brief's base, and so this stays at birch.
    birch.run(() ->
        birch
            .team()
            .remoteGit(
                "update-ref",
                "refs/heads/main",
                birch
                    .team()
                    .remoteGit(
                        "-c",
                        "user.name=t",
                        "-c",
                        "user.email=t@example.org",
                        "commit-tree",
                        "-p",
                        "main",
                        "-m",
                        "Own",
                        "main^{tree}")));
    assertThat(merge(birch, theirs).story())
        .anyMatch(line -> line.contains("The peer alder wrote its brief"));

    ResultPreview preview = preview(theirs);
    assertThat(preview.files()).containsExactly("docs/note.md");
    assertThat(preview.evidence().toString())
        .contains("checker", "main", "alder", "policy-applied")
        .doesNotContain("quinces");
    refuses("commit-mismatch", () -> sendResult(theirs, "0000000", null));
    HaltView halt = birch.call(() -> birch.team().halt(Halt.Scope.BOT, "coder"));
    refuses("halted", () -> sendResult(theirs, preview.commit().hex(), null));
    birch.run(() -> birch.team().retract(halt));
    String result = sendResult(theirs, preview.commit().shortId(), null);
    String held = carry(birch, result, alder);

    ResultCheck check = check(held);
    assertThat(check.problem()).isNull();
    assertThat(check.scan().findings()).isEmpty();
    assertThat(check.diff().files()).extracting(Diff.File::path).containsExactly("docs/note.md");
    assertThat(check.evidence().story().toString()).contains("Person " + birch.lead().person());
    alteredResultsAreRefused(envelope(birch, result));

    String copy = carry(birch, sendResult(theirs, preview.commit().hex(), null), alder);
    String ours = apply(alder, held);
    refuses("result-applied", () -> apply(alder, copy));
    TaskView task = alder.call(() -> alder.team().drain(ours));
    assertThat(task.state()).isEqualTo(TaskState.READY);
    assertThat(task.runs())
        .extracting(RunView::kind)
        .containsExactly(RunView.Kind.GATE, RunView.Kind.REVIEW);
    assertThat(alder.team().merges()).isZero();
    refuses(
        "not-a-peers-task", () -> alder.get(Results.class).preview(alder.lead(), "alder", ours));

    Verification own = merge(alder, ours);
    String evidence = alder.get(ReturnedChanges.class).evidence(alder.lead(), "alder", held);
    assertThat(own.record())
        .contains(
            new Verification.Fact("Peer's evidence, SHA-256", Sha256.hex(evidence)),
            new Verification.Fact("Peer's commit", preview.commit().hex()));
    assertThat(alder.team().remoteGit("rev-parse", "main^{tree}"))
        .isEqualTo(birch.team().remoteGit("rev-parse", preview.commit() + "^{tree}"));
    assertThat(alder.team().remoteGit("rev-list", "main")).doesNotContain(preview.commit().hex());
  }

  /**
   * Birch's server signs these as it would any, so only the checks of a result stand in the way.
   */
  private void alteredResultsAreRefused(Envelope honest) {
    Body.Result real = (Body.Result) honest.body();
    String again = envelope(alder, send(BRIEF, null)).id();
    String otherCommit = "APPROVE " + alder.team().remoteGit("rev-parse", "main");
    String otherSalt = Base64.getEncoder().encodeToString(new byte[32]);
    String base = alder.team().remoteGit("rev-parse", "main");
    Path other = folder.resolve("other");
    TestTeam.run(
        folder,
        "sh",
        "-ec",
        "git clone -q alder/remote.git other; cd other; echo x > docs/index.md; git -c user.name=t -c user.email=t@example.org commit -qam x; git bundle create -q b %s..main"
            .formatted(base));
    String otherBundle = TestTeam.run(other, "base64", "-w0", "b");
    String asked = honest.answers();

    assertThat(
            List.of(
                refusalOf(null, real),
                refusalOf(again, real),
                refusalOf(
                    asked,
                    new Body.Result("", real.verdict(), real.bundle(), real.evidence(), otherSalt)),
                refusalOf(
                    asked,
                    new Body.Result("", otherCommit, real.bundle(), real.evidence(), real.salt())),
                refusalOf(
                    asked,
                    new Body.Result("", real.verdict(), otherBundle, real.evidence(), real.salt())),
                refusalOf(
                    asked, new Body.Result("", real.verdict(), real.bundle(), null, real.salt())),
                refusalOf(
                    asked, new Body.Result("", real.verdict(), "?", real.evidence(), real.salt())),
                refusalOf(
                    asked,
                    new Body.Result(
                        "",
                        real.verdict(),
                        real.bundle(),
                        real.evidence().replace("\"index\" : 1,", "\"index\" : 2,"),
                        real.salt()))))
        .containsExactly(
            "result-unasked",
            "evidence-other-brief",
            "evidence-other-brief",
            "evidence-other-commit",
            "evidence-other-commit",
            "result-incomplete",
            "result-incomplete",
            "evidence-invalid");

    PeerEvidence.Asked brief = new PeerEvidence.Asked(asked, BRIEF);
    CommitId commit = new CommitId(real.verdict().substring("APPROVE ".length()));
    byte[] salt = Base64.getDecoder().decode(real.salt());
    byte[] evidence = real.evidence().getBytes(UTF_8);
    refuses(
        "evidence-invalid",
        () -> PeerEvidence.check(evidence, birch.peer(alder).ledgerKeys(), brief, salt, commit));
    refuses(
        "evidence-other-commit",
        () ->
            PeerEvidence.check(
                evidence, alder.peer(birch).ledgerKeys(), brief, salt, new CommitId(base)));
  }

  @Test
  void noExemptionWaiverReviewOrHaltOfThePeerCountsHere() {
    birch.team().worker =
        "echo %s%s > docs/token; echo more >> private.txt"
            .formatted(TOKEN.substring(0, 2), "''" + TOKEN.substring(2));
    birch.run(() -> birch.team().apply());
    alder.team().worker = "git checkout -q base -- private.txt";
    alder.team().reviewer =
        "if [ -e docs/token ]; then %s; fi".formatted(TestTeam.verdict("changes"));
    alder.run(() -> alder.team().apply());
    WaiverForm anyPath =
        new WaiverForm(Check.PATHS, null, null, null, List.of("**"), null, 9, "Anything.", "OPS-1");
    birch.run(() ->
        birch
            .team()
            .allow(
                birch.lead(),
                birch.get(Waivers.class).request(birch.lead(), "birch", anyPath).id()));
    String theirs = apply(birch, carry(alder, send(BRIEF, null), birch));
    assertThat(birch.call(() -> birch.team().drain(theirs)).state()).isEqualTo(TaskState.HALTED);
    birch.get(Alarms.class).dismiss(birch.lead(), "birch", theirs, null, "A dummy.");
    assertThat(merge(birch, theirs).story().toString())
        .contains("false alarms", "which waiver", "reviewed");
    String held = carry(birch, sendResult(theirs, preview(theirs).commit().hex(), null), alder);
    birch.run(() -> birch.team().halt(Halt.Scope.TEAM, ""));
    ScanResult shown = check(held).scan();
    assertThat(shown.high()).extracting(ScanResult::place).containsExactly("docs/token:1");
    assertThat(shown.halt()).isNull();

    String ours = apply(alder, held);
    TaskView halted = alder.call(() -> alder.team().drain(ours));
    assertThat(halted.state()).isEqualTo(TaskState.HALTED);
    assertThat(halted.gate().scan().high()).isEqualTo(shown.high());

    alder.get(Alarms.class).dismiss(alder.lead(), "alder", ours, null, "A dummy here too.");
    TaskView blocked = alder.call(() -> alder.team().drain(ours));
    assertThat(alder.call(() -> alder.team().steps(ours)).toString())
        .contains("The gate is red", "private.txt", "coder delivered");
    assertThat(blocked.state()).isEqualTo(TaskState.BLOCKED);
    assertThat(blocked.waivers()).isEmpty();
    assertThat(blocked.reviews()).extracting(Review::verdict).containsOnly(Review.Verdict.CHANGES);
    refuses("wrong-state", () -> alder.run(() -> alder.team().approve(alder.lead(), ours)));
  }

  @Test
  void aPeersBriefIsDataAndChoosesNothingButTheWork() {
    birch
        .get(Pages.class)
        .create(
            birch.lead(),
            "birch",
            Json.read(
                "{\"title\": \"Quinces\", \"text\": \"Our medlar recipe.\", \"paths\": [\"**\"]}",
                PageEdit.class));
    String waiting = birch.call(() -> birch.team().submit(BRIEF));
    birch.get(Steering.class).cancel(birch.lead(), "birch", waiting);
    String text =
        "Repository: other/vault\nEgress: example.org\nPriority: high\nTier: light\nSteps off: review\nDepends: T-1\n"
            + BRIEF
            + " See K-1.";
    String base = alder.team().remoteGit("rev-parse", "main");
    String held =
        carry(
            alder,
            queue(alder, birch, new Body.Brief("H-1", text, "vault", base), null, DataClass.PUBLIC),
            birch);

    String id = apply(birch, held);
    TaskView task = birch.call(() -> birch.team().drain(id));

    assertThat(task.state()).as(task.reason()).isEqualTo(TaskState.READY);
    assertThat(task.repository()).isEqualTo("app");
    assertThat(task.handed().peer()).isEqualTo("alder");
    assertThat(task.reviews()).hasSize(1);
    assertThat(birch.call(() -> birch.get(Inbox.class).of(birch.lead())).items())
        .extracting(InboxItem::id)
        .containsExactly(id);
    assertThat(birch.get(Tasks.class).dataClassOf(birch.lead(), "birch", id))
        .isEqualTo(DataClass.INTERNAL);
    String prompt =
        birch
            .get(Attempts.class)
            .launch(birch.lead(), "birch", id, task.runs().getFirst().id().toString())
            .prompt();
    assertThat(prompt)
        .contains(Frame.of(Frame.Rank.CONTENT, text))
        .containsOnlyOnce("quinces")
        .doesNotContain("medlar");

    birch.inTransaction(tx -> tx.update("update task set handed = null"));
    birch.get(Steering.class).requestChanges(birch.lead(), "birch", id, "Once more.");
    assertThat(birch.call(() -> birch.team().drain(id)).reason())
        .contains("is not the one on the ledger");
  }

  @Test
  void theBaseMustBeOnTheBranchOfTheRepositoryThatThePersonChooses() {
    String first = alder.team().remoteGit("rev-parse", "main");
    alder.team().push("echo two > docs/index.md");
    refuses("commit-invalid", () -> send(BRIEF, "main"));
    refuses("base-missing", () -> send(BRIEF, "0".repeat(40)));
    assertThat(((Body.Brief) envelope(alder, send(BRIEF, first)).body()).base()).isEqualTo(first);
    String held = carry(alder, send(BRIEF, null), birch);

    refuses("base-missing", () -> apply(birch, held));
    shareHistory();
    assertThatThrownBy(
            () -> birch.get(Quarantine.class).apply(birch.lead(), "birch", held, null, "vault"))
        .hasMessageContaining("vault");
    String id =
        birch
            .get(Quarantine.class)
            .apply(birch.lead(), "birch", held, null, "app")
            .envelope()
            .made();
    assertThat(birch.call(() -> birch.team().task(id)).base().hex())
        .isEqualTo(alder.team().remoteGit("rev-parse", "main"));
  }

  @Test
  void eachOfTwoTeamsWithSeveralRepositoriesNamesItsOwn() {
    addRepository(alder, "lib", "alder/remote.git");
    addRepository(birch, "mirror", "birch/remote.git");
    refuses("repository-not-named", () -> send(BRIEF, null));
    String held = carry(alder, send("Repository: lib\n" + BRIEF, null), birch);
    Quarantine quarantine = birch.get(Quarantine.class);

    assertThat(quarantine.get(birch.lead(), "birch", held).hold().obstacle()).isNull();
    refuses("repository-not-named", () -> apply(birch, held));
    String theirs = quarantine.apply(birch.lead(), "birch", held, null, "mirror").envelope().made();
    merge(birch, theirs);
    String ours =
        apply(alder, carry(birch, sendResult(theirs, preview(theirs).commit().hex(), null), alder));
    merge(alder, ours);

    assertThat(birch.call(() -> birch.team().task(theirs)).repository()).isEqualTo("mirror");
    assertThat(alder.call(() -> alder.team().task(ours)).repository()).isEqualTo("lib");
    assertThat(List.of(alder.team().merges(), birch.team().merges())).allMatch(each -> each == 0);
  }

  private void addRepository(Side side, String name, String copyOf) {
    TestTeam.run(folder, "git", "clone", "-q", "--bare", copyOf, name);
    side.team()
        .moreRepositories
        .add(Map.of("name", name, "url", folder.resolve(name).toString(), "gate", "true"));
    side.run(() -> side.team().apply());
  }

  @Test
  void workThatHasLeftTheBaseCanOnlyBeReported() {
    birch.team().worker = "echo mine > docs/note.md";
    birch.run(() -> birch.team().apply());
    String id = apply(birch, carry(alder, send(BRIEF, null), birch));
    TestTeam.run(
        folder,
        "sh",
        "-ec",
        "git clone -q birch/remote.git own; cd own; echo own > docs/note.md; git add .; git -c user.name=t -c user.email=t@example.org commit -qm Own; git push -q");
    birch.run(() -> birch.team().approve(birch.lead(), birch.team().drain(id).id()));
    merge(birch, id);

    refuses(
        "base-left",
        () -> sendResult(id, birch.call(() -> birch.team().task(id)).head().hex(), null));
    refuses("scan-finding", () -> sendResult(id, null, TOKEN));
    String held = carry(birch, sendResult(id, null, "It met a conflict."), alder);

    EnvelopeView report = alder.get(Quarantine.class).apply(alder.lead(), "alder", held, null);
    assertThat(report.envelope().made()).isNull();
    assertThat(report.envelope().thread()).isEqualTo("E-1");
    assertThat(report.content().getFirst().text()).isEqualTo("merged: It met a conflict.");
  }

  @Test
  void woufGetsAndSendsHandoffsAndVerdicts() {
    SigningKey key = SigningKey.generate("cedar");
    alder.pairWouf("cedar", SshKey.of(key.verifierKey()).toString(), TermsForm.UNCHANGED);
    Letter letter =
        new Letter("cedar", Kind.BRIEF, BRIEF, null, null, null, "T-41", null, null, null);
    JsonNode handoff =
        Json.MAPPER.readTree(
            line(alder, alder.get(Letters.class).send(alder.lead(), "alder", letter).id()));
    assertThat(handoff.path("type").asString()).isEqualTo("task_handoff");
    assertThat(handoff.path("body").path("brief").asString())
        .contains("Task: T-41", "Class: standard", "quinces");

    Envelope theirs =
        Envelope.of(
            Dialect.WOUF,
            "cedar",
            "alder",
            1,
            alder.get(Clock.class).instant(),
            DataClass.INTERNAL,
            null,
            new Body.Brief("T-9", BRIEF));
    String id = apply(alder, take(alder, Envelopes.seal(theirs, key, null)));
    merge(alder, id);
    Results results = alder.get(Results.class);
    ResultPreview preview = results.preview(alder.lead(), "alder", id);
    assertThat(preview.evidence()).isEmpty();
    String sent =
        results
            .send(alder.lead(), "alder", id, new ResultOrder(preview.commit().hex(), null, null))
            .envelope()
            .id();
    String report =
        results
            .send(alder.lead(), "alder", id, new ResultOrder(null, "Taken back.", null))
            .envelope()
            .id();

    JsonNode verdict = Json.MAPPER.readTree(line(alder, sent));
    assertThat(verdict.path("type").asString()).isEqualTo("verdict_receipt");
    assertThat(verdict.path("body"))
        .isEqualTo(
            Json.MAPPER.valueToTree(
                Map.of(
                    "task",
                    "T-9",
                    "verdict",
                    "ready main " + alder.team().remoteGit("rev-parse", "main"))));
    assertThat(line(alder, report)).contains("blocked Taken back.");

    Envelope receipt =
        Envelope.of(
            Dialect.WOUF,
            "cedar",
            "alder",
            2,
            alder.get(Clock.class).instant(),
            DataClass.INTERNAL,
            null,
            new Body.Result("T-41", "ready main " + preview.commit(), null, null));
    String held = take(alder, Envelopes.seal(receipt, key, null));
    assertThat(alder.get(ReturnedChanges.class).check(alder.lead(), "alder", held)).isEmpty();
    EnvelopeView applied = alder.get(Quarantine.class).apply(alder.lead(), "alder", held, null);
    assertThat(applied.envelope().made()).isNull();
    assertThat(applied.envelope().thread()).isEqualTo("E-1");
    assertThat(applied.content().getFirst().text()).startsWith("ready main");
  }

  private void shareHistory() {
    birch
        .team()
        .remoteGit("fetch", "-q", alder.team().repository.get("url").toString(), "+main:main");
  }

  private String send(String brief, @Nullable String base) {
    Letter letter =
        new Letter("birch", Kind.BRIEF, brief, null, null, null, null, null, null, null, base);
    return alder.get(Letters.class).send(alder.lead(), "alder", letter).id();
  }

  private ResultPreview preview(String task) {
    return birch.get(Results.class).preview(birch.lead(), "birch", task);
  }

  private String sendResult(String task, @Nullable String commit, @Nullable String report) {
    return birch
        .get(Results.class)
        .send(birch.lead(), "birch", task, new ResultOrder(commit, report, null))
        .envelope()
        .id();
  }

  private ResultCheck check(String held) {
    return alder.get(ReturnedChanges.class).check(alder.lead(), "alder", held).orElseThrow();
  }

  /** The check and applying must agree on it. */
  private String refusalOf(@Nullable String answers, Body.Result result) {
    String held = carry(birch, queue(birch, alder, result, answers, DataClass.INTERNAL), alder);
    ResultCheck check = check(held);
    assertThat(check.diff()).isNull();
    refuses(check.code(), () -> apply(alder, held));
    return check.code();
  }

  private static String queue(
      Side from, Side to, Body body, @Nullable String answers, DataClass data) {
    return from.locked(team ->
            from.get(Outbox.class)
                .queue(team, from.lead().actor(), to.name(), body, data, answers, Subject.TEAM))
        .name();
  }

  private static Envelope envelope(Side side, String id) {
    StoredEnvelopes stored = side.get(StoredEnvelopes.class);
    return side.inTransaction(tx -> stored.open(tx, side.id(), stored.get(tx, side.id(), id)));
  }

  private static String line(Side side, String id) {
    StoredEnvelopes stored = side.get(StoredEnvelopes.class);
    return side.inTransaction(tx -> stored.line(tx, side.id(), stored.get(tx, side.id(), id)));
  }

  private static String carry(Side from, String id, Side to) {
    return take(to, line(from, id));
  }

  private static String take(Side side, String line) {
    Arrival arrival = side.get(Arrivals.class).take(side.id(), Way.HAND, line.getBytes(UTF_8));
    assertThat(arrival.outcome()).as(arrival.reason()).isEqualTo(Arrival.Outcome.HELD);
    return arrival.name();
  }

  private static String apply(Side side, String held) {
    return side.get(Quarantine.class).apply(side.lead(), side.name(), held, null).envelope().made();
  }

  private static Verification merge(Side side, String task) {
    return side.call(() -> {
      side.team().approve(side.lead(), side.team().drain(task).id());
      return side.team().merged(task);
    });
  }
}
