package org.countersign.app.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.app.task.Services.get;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.countersign.app.authority.Rosters;
import org.countersign.app.git.Clone;
import org.countersign.app.jobs.Job;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.store.StoreException;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.team.SecretChanges;
import org.countersign.app.team.TeamChanges;
import org.countersign.app.team.Teams;
import org.countersign.core.Refusal;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.evidence.EvidenceVerifier;
import org.countersign.core.flow.Progress;
import org.countersign.core.signature.VerifierKey;
import org.countersign.core.task.RunView;
import org.countersign.core.task.StepView;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs that are repeated or cut short, rows that are tampered with, and callers without a role. */
class TaskJobsTest {
  private static final String TEAM = "core";
  private static final String ID = "T-1";

  private final UUID organisation = TestDatabase.newOrganisation();
  private final Caller lead = Services.newPerson(organisation, true);
  private final Steering steering = get(Steering.class);
  private final Tasks tasks = get(Tasks.class);
  private final TaskJobs jobs = get(TaskJobs.class);
  @TempDir Path folder;
  private String url;

  @BeforeEach
  void makeRemote() throws Exception {
    url = folder.resolve("remote.git").toString();
    git("init", "-b", "main", "seed");
    git(
        "-C",
        "seed",
        "-c",
        "user.name=t",
        "-c",
        "user.email=t@example.org",
        "commit",
        "--allow-empty",
        "-m",
        "First");
    git("clone", "--bare", "seed", "remote.git");
  }

  private String git(String... arguments) throws Exception {
    List<String> command = new ArrayList<>(List.of("git"));
    command.addAll(List.of(arguments));
    Process git =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    String out = new String(git.getInputStream().readAllBytes(), UTF_8).strip();
    assertThat(git.waitFor()).as(out).isZero();
    return out;
  }

  private String merges() throws Exception {
    return git("-C", "remote.git", "rev-list", "--merges", "--count", "main");
  }

  private String teamFile(String worker) {
    return """
    name: core
    repositories: [{name: app, url: '%s', gate: 'true'}]
    bots:
      - {name: coder, role: worker, harness: command, command: [sh, -c, '%s']}
      - name: checker
        role: review
        harness: command
        command: [sh, -c, 'echo {\\"verdict\\":\\"approve\\",\\"commit\\":\\"$COUNTERSIGN_COMMIT\\"} > $COUNTERSIGN_RESULT']
    """
        .formatted(url, worker);
  }

  private void submit(String worker) {
    get(TeamChanges.class).apply(lead, teamFile(worker), "team.yaml", null, false);
    get(Submissions.class).submit(lead, TEAM, "Paths: **\nObjective: Write.", "brief.md");
  }

  private TaskView task() {
    return tasks.get(lead, TEAM, ID);
  }

  private Job nextJob() {
    List<Job> queued = Services.takeJobs(organisation);
    assertThat(queued).hasSize(1);
    return queued.getFirst();
  }

  /** Runs each job twice, as after a crash between its result and its removal from the queue. */
  private TaskView drain() {
    while (task().state().isMoving()) {
      Job job = nextJob();
      jobs.perform(job);
      jobs.perform(job);
    }
    return task();
  }

  private void approve() {
    submit("echo x > note");
    approve(lead, drain().head().hex());
  }

  private static void approve(Caller caller, String commit) {
    get(TaskApprovals.class).approve(caller, TEAM, ID, commit, null);
  }

  private List<String> kinds() {
    return tasks.steps(lead, TEAM, ID).stream().map(StepView::kind).toList();
  }

  private void assertMergedOnce() throws Exception {
    assertThat(drain().state()).as(task().reason()).isEqualTo(TaskState.MERGED);
    assertThat(merges()).isEqualTo("1");
    assertThat(kinds()).containsOnlyOnce("work-done", "review", "merge-authorised", "merged");
    VerifierKey key = VerifierKey.parse(get(Teams.class).ledgerKey(lead, TEAM));
    assertThat(
            EvidenceVerifier.verify(tasks.evidence(lead, TEAM, ID).getBytes(UTF_8), key).problems())
        .isEmpty();
  }

  private static void refuses(ThrowingCallable act, String code) {
    assertThatThrownBy(act)
        .isInstanceOfSatisfying(Refusal.class, e -> assertThat(e.code()).isEqualTo(code));
  }

  @Test
  void aPushWhoseOutcomeWasNeverRecordedIsFoundOnTheRemote() throws Exception {
    approve();
    jobs.perform(nextJob());
    assertThat(kinds()).endsWith("merge-authorised");
    assertThat(merges()).isEqualTo("0");
    refuses(() -> steering.cancel(lead, TEAM, ID), "too-late");

    Database database = get(Database.class);
    Task task = database.call(organisation, tx -> Task.find(tx, lead, TEAM, ID));
    Progress.Merge merge = task.row().progress().authorised();
    try (Clone git =
        get(TaskCommits.class).open(task, database.call(organisation, task::repository))) {
      git.push(merge.delivery().commit(), "main", merge.onto());
    }
    String later =
        git(
            "-C",
            "remote.git",
            "-c",
            "user.name=t",
            "-c",
            "user.email=t@example.org",
            "commit-tree",
            "-p",
            "main",
            "-m",
            "Later",
            "main^{tree}");
    git("-C", "remote.git", "update-ref", "refs/heads/main", later);
    assertMergedOnce();
  }

  @Test
  void anAuthorisedMergeWaitsForARemoteThatIsAway() throws Exception {
    approve();
    jobs.perform(nextJob());
    Path away = Files.move(folder.resolve("remote.git"), folder.resolve("away"));
    assertThat(drain().reason()).contains("not known whether the remote has it");
    Files.move(away, folder.resolve("remote.git"));
    steering.retry(lead, TEAM, ID);
    assertMergedOnce();
  }

  @Test
  void aJobThatIsTakenOverIsFencedOff() throws Exception {
    submit("sleep 2; echo x > note");
    Job job = nextJob();
    CompletableFuture<Void> first = CompletableFuture.runAsync(() -> jobs.perform(job));
    while (task().runs().isEmpty() && !first.isDone()) {
      Thread.sleep(10);
    }
    jobs.perform(job);
    assertThatThrownBy(first::join).hasMessageContaining("lost its lease");
    assertThat(task().runs())
        .extracting(RunView::status)
        .containsExactly(RunView.Status.LOST, RunView.Status.SUCCEEDED);
    approve(lead, drain().head().hex());
    assertMergedOnce();
  }

  @Test
  void withoutItsEntryThereIsNoChangeAndNoJob() {
    submit("echo x > note");
    TaskView ready = drain();
    TestDatabase.asOwner(
        organisation,
        "alter table directory.merge_job add constraint refuses check (task_instance not like '"
            + organisation
            + "%')");
    try {
      assertThatThrownBy(() -> approve(lead, ready.head().hex()))
          .isInstanceOf(StoreException.class);
    } finally {
      TestDatabase.asOwner(organisation, "alter table directory.merge_job drop constraint refuses");
    }
    assertThat(task()).isEqualTo(ready);
    assertThat(kinds()).doesNotContain("approved");
  }

  @Test
  void aRowEditedToReadyGetsNoMerge() throws Exception {
    submit("echo x > note");
    jobs.perform(nextJob());
    Services.takeJobs(organisation);
    TestDatabase.asOwner(
        organisation,
        "update task set progress = (progress::jsonb || '{\"state\": \"ready\", \"step\": \"approval\"}')::text");
    approve(lead, task().head().hex());
    assertThat(drain().reason()).contains("The ledger does not support this merge");
    assertThat(merges()).isEqualTo("0");
  }

  @Test
  void aRowEditedToAnotherCommitGetsNoPush() throws Exception {
    approve();
    jobs.perform(nextJob());
    TestDatabase.asOwner(
        organisation,
        "update task set progress = jsonb_set(progress::jsonb, '{authorised,delivery,commit}', progress::jsonb -> 'head')::text");
    assertThat(drain().reason()).contains("does not authorise a push");
    assertThat(git("-C", "remote.git", "rev-parse", "main")).isEqualTo(task().base().hex());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "paths = '[\"docs/**\"]'",
        "brief = 'Other.'",
        "brief_class = 'MECHANICAL'",
        "policy = (select digest from frozen where content like '%echo other%')"
      })
  void aRowWithOtherTermsRunsNothing(String change) {
    submit("echo x > note");
    get(TeamChanges.class).apply(lead, teamFile("echo other > note"), "t", null, false);
    TestDatabase.asOwner(organisation, "update task set " + change);
    assertThat(drain().reason()).contains("not the one on the ledger");
    assertThat(task().runs()).isEmpty();
  }

  @Test
  void aStepThatIsAlwaysCutShortBlocksInTheEnd() {
    submit("echo x > note");
    TestDatabase.asOwner(organisation, "update task set attempts = 5");
    assertThat(drain().reason()).contains("cut short 5 times");
    steering.retry(lead, TEAM, ID);
    assertThat(drain().state()).isEqualTo(TaskState.READY);
  }

  @Test
  void aPushThatIsCutOffStaysAuthorisedUntilItIsSettled() throws Exception {
    try (CuttingRemote remote = new CuttingRemote(folder.resolve("remote.git"))) {
      url = remote.url();
      approve();
      assertThat(drain().reason()).contains("not known whether the remote has it");
      assertThat(steering.cancel(lead, TEAM, ID).reason()).contains("may have reached the remote");
      remote.cutsPushes = false;
      steering.retry(lead, TEAM, ID);
      assertMergedOnce();
    }
  }

  @Test
  void eachActNeedsItsRole() {
    submit("echo x > note");
    String head = drain().head().hex();
    Caller other = Services.newPerson(organisation, false);
    refuses(() -> tasks.get(other, TEAM, ID), "team-unknown");
    refuses(
        () ->
            get(TeamChanges.class)
                .apply(other, teamFile("true").replace("core", "own"), "t", null, false),
        "role-missing");

    get(Rosters.class).set(lead, TEAM, other.person().toString(), Set.of(TeamRole.LEAD));
    assertThat(tasks.get(other, TEAM, ID).state()).isEqualTo(TaskState.READY);
    refuses(() -> approve(other, head), "role-missing");
    refuses(() -> get(SecretChanges.class).set(other, TEAM, "KEY", "x"), "role-missing");

    get(Rosters.class)
        .set(lead, TEAM, lead.person().toString(), Set.of(TeamRole.ADMIN, TeamRole.APPROVER));
    refuses(() -> steering.cancel(lead, TEAM, ID), "role-missing");
  }

  @Test
  void anotherOrganisationHasItsOwnTeamOfTheSameName() {
    submit("echo x > note");
    Caller stranger = Services.newPerson(TestDatabase.newOrganisation(), true);
    refuses(() -> tasks.get(stranger, TEAM, ID), "team-unknown");
    assertThat(get(TeamChanges.class).apply(stranger, teamFile("true"), "t", null, false).created())
        .isTrue();
    refuses(() -> tasks.get(stranger, TEAM, ID), "task-unknown");
    assertThat(tasks.list(stranger, TEAM, Set.of(), null, 10).tasks()).isEmpty();
  }

  @Test
  void aMissingCliIsNamedWithTheCommandThatInstallsIt() {
    String file =
        teamFile("true")
                .replace(
                    "harness: command, command: [sh, -c, 'true']",
                    "harness: claude, provider: p, model: m")
            + "providers: [{name: p, api: anthropic, base_url: 'http://127.0.0.1:9'}]\n";
    assertThat(get(TeamChanges.class).apply(lead, file, "t", null, false).warnings())
        .anyMatch(text -> text.contains("harness install claude"));
    refuses(
        () -> get(Submissions.class).submit(lead, TEAM, "Paths: **\nObjective: x", "b"),
        "harness-missing");
  }
}
