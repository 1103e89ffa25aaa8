package org.countersign.app.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.BRIEF;
import static org.countersign.app.task.TestTeam.refuses;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.countersign.app.authority.Halts;
import org.countersign.app.check.RepositoryChecks;
import org.countersign.app.jobs.Job;
import org.countersign.app.jobs.Lease;
import org.countersign.app.jobs.LeaseWatch;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.request.HaltView;
import org.countersign.core.task.RunView;
import org.countersign.core.task.StepView;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HaltsTest {
  @TempDir Path folder;
  private TestTeam team;

  @BeforeEach
  void makeTeam() {
    team = new TestTeam(folder);
  }

  private String ready() {
    team.apply();
    return team.drain(team.submit(BRIEF)).id();
  }

  @Test
  void aReadyTaskIsReadyAgainOnceNoHaltCoversIt() {
    String id = ready();
    TaskView before = team.task(id);
    HaltView onBot = team.halt(Halt.Scope.BOT, "CHECKER");
    HaltView onTeam = team.halt(Halt.Scope.TEAM, null);

    assertThat(onBot.tasks()).containsExactly(id);
    refuses("halted", () -> team.approve(team.first, id));
    refuses("halted", () -> team.submit(BRIEF));
    refuses("halted", () -> get(RepositoryChecks.class).start(team.first, team.name, null));
    refuses(
        "halt-unknown",
        () ->
            get(Halts.class)
                .retract(team.first, team.name, onBot.id().substring(0, 9), "A prefix.", false));
    refuses(
        "text-invalid",
        () -> get(Halts.class).retract(team.first, team.name, onBot.id(), " ", false));
    team.retract(onTeam);
    assertThat(team.task(id).state()).isEqualTo(TaskState.HALTED);
    assertThat(team.task(id).reason()).contains(onBot.id());
    refuses("halted", () -> get(Steering.class).retry(team.first, team.name, id));
    team.retract(onBot);

    assertThat(team.task(id))
        .usingRecursiveComparison()
        .ignoringFields("updatedAt")
        .isEqualTo(before);
    team.approve(team.first, id);
    team.merged(id);
  }

  @Test
  void aRunningSandboxIsStoppedAndItsTaskCanBeResumed() throws Exception {
    String marker = "77." + System.nanoTime();
    team.worker = "echo x > docs/a; sleep " + marker;
    team.apply();
    String id = team.submit(BRIEF);
    CompletableFuture<Void> job = CompletableFuture.runAsync(team::step);
    BooleanSupplier sleeps =
        () ->
            ProcessHandle.allProcesses()
                .anyMatch(process ->
                    process.info().commandLine().orElse("").endsWith("/sleep " + marker));
    while (!sleeps.getAsBoolean() && !job.isDone()) {
      Thread.sleep(10);
    }

    HaltView halt = team.halt(Halt.Scope.REPOSITORY, "app");
    assertThatThrownBy(job::join).hasMessageContaining("lost its lease");
    assertThat(sleeps.getAsBoolean()).isFalse();
    assertThat(team.task(id).runs())
        .extracting(RunView::status)
        .containsExactly(RunView.Status.HALTED);
    assertThat(team.task(id).head()).isNull();

    team.worker = "echo x > docs/a";
    team.apply();
    team.retract(halt);
    assertThat(team.task(id).state()).isEqualTo(TaskState.HALTED);
    get(Steering.class).retry(team.first, team.name, id);
    assertThat(team.drain(id).state()).isEqualTo(TaskState.READY);
  }

  @Test
  void aHaltedBotIsNeverStarted() {
    team.apply();
    HaltView halt = team.halt(Halt.Scope.BOT, "checker");
    String id = team.submit(BRIEF);

    assertThat(team.drain(id).state()).isEqualTo(TaskState.HALTED);
    assertThat(team.task(id).runs())
        .extracting(RunView::kind)
        .containsExactly(RunView.Kind.WORKER, RunView.Kind.GATE);
    get(Halts.class).retract(team.first, team.name, halt.id(), "It is over.", true);
    assertThat(team.drain(id).state()).isEqualTo(TaskState.READY);
  }

  @Test
  void aMisspeltTargetIsRefused() {
    team.apply();
    refuses("unknown-bot", () -> team.halt(Halt.Scope.BOT, "codre"));
    refuses("task-unknown", () -> team.halt(Halt.Scope.TASK, "T-9"));
    refuses("terms-invalid", () -> team.halt(Halt.Scope.TEAM, "T-9"));
  }

  @Test
  void anOrganisationsHaltIsInEachLedgerAndInThatOfANewTeam() {
    team.apply();
    TestTeam other = new TestTeam(folder, "other", team.first);
    other.apply();
    Caller lead = team.join(TeamRole.LEAD, TeamRole.APPROVER);
    HaltView halt =
        get(Halts.class).raise(lead, team.name, Halt.Scope.ORGANISATION, null, "An incident.");
    TestTeam later = new TestTeam(folder, "later", team.first);
    later.apply();

    refuses("halted", () -> other.submit(BRIEF));
    refuses("halted", () -> later.submit(BRIEF));
    refuses(
        "role-missing", () -> get(Halts.class).retract(lead, team.name, halt.id(), "Mine.", false));
    later.retract(halt);
    assertThat(Stream.of(team, other, later))
        .allSatisfy(
            each -> assertThat(get(Halts.class).list(each.first, each.name, false)).isEmpty());
  }

  @Test
  void aHaltAfterTheAuthorisationSaysThatItCameTooLate() {
    String id = ready();
    team.approve(team.first, id);
    team.step();

    assertThat(team.halt(Halt.Scope.TASK, id).tooLate()).containsExactly(id);
    team.merged(id);
    assertThat(team.kinds(id)).containsSubsequence("merge-authorised", "halt-too-late", "merged");
  }

  @Test
  void aPushThatFailsAfterALateHaltIsNotAuthorisedAgain() {
    String id = ready();
    team.approve(team.first, id);
    team.step();
    team.halt(Halt.Scope.TEAM, null);
    team.remoteGit(
        "update-ref",
        "refs/heads/main",
        team.remoteGit(
            "-c",
            "user.name=t",
            "-c",
            "user.email=t@example.org",
            "commit-tree",
            "-p",
            "main",
            "-m",
            "Later",
            "main^{tree}"));

    assertThat(team.drain(id).state()).isEqualTo(TaskState.HALTED);
    assertThat(team.kinds(id)).containsOnlyOnce("merge-authorised");
    assertThat(team.merges()).isZero();
  }

  @Test
  void aHaltRacedAgainstAMergeGivesOneOrder() {
    Random random = new Random(20261225);
    int merged = 0;
    long mergeMillis = 0;
    for (int round = 0; round < 10; round++) {
      String id = ready();
      team.approve(team.first, id);
      long start = System.nanoTime();
      CompletableFuture<Void> merge = CompletableFuture.runAsync(() -> team.drain(id));
      // The first round measures a merge, so that the others spread their halts over one.
      if (round == 0) {
        merge.join();
        mergeMillis = (System.nanoTime() - start) / 1_000_000;
      }
      LockSupport.parkNanos(random.nextLong(mergeMillis / 2 + 1) * 1_000_000);
      long haltedAt = team.halt(Halt.Scope.TASK, id).raised().entry();
      merge.join();

      List<Long> authorisedAt =
          team.steps(id).stream()
              .filter(step -> step.kind().equals("merge-authorised"))
              .map(StepView::index)
              .toList();
      assertThat(authorisedAt).allMatch(index -> index < haltedAt);
      assertThat(team.task(id).state())
          .isEqualTo(authorisedAt.isEmpty() ? TaskState.HALTED : TaskState.MERGED);
      merged += authorisedAt.size();
      assertThat(team.merges()).isEqualTo(merged);
    }
  }

  @Test
  void aCutLeaseIsHeardOfWithoutAskingAndOnlyThatOne() throws Exception {
    team.apply();
    team.submit(BRIEF);
    Job job = team.takeJobs().getFirst();
    Database database = get(Database.class);
    UUID organisation = team.first.organisation();
    // A clock that stands still, so that only the news can end the lease.
    try (LeaseWatch replica =
        new LeaseWatch(database, Clock.fixed(Instant.EPOCH, ZoneOffset.UTC))) {
      Lease other =
          database.call(organisation, tx -> Lease.take(tx, job.team(), UUID.randomUUID(), "check"));
      LeaseWatch.Watched bystander = replica.watch(other, () -> {});
      CountDownLatch heard = new CountDownLatch(1);
      for (int tries = 0; tries < 100 && !heard.await(100, TimeUnit.MILLISECONDS); tries++) {
        replica.watch(
            database.call(organisation, tx -> Lease.take(tx, job.team(), job.owner(), "task")),
            heard::countDown);
        team.halt(Halt.Scope.TEAM, null);
      }
      assertThat(heard.getCount()).isZero();
      assertThat(bystander.isLost()).isFalse();
    }
  }

  @Test
  void aLeaseThatCannotBeConfirmedCountsAsCut() throws Exception {
    AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
    InstantSource source = now::get;
    try (LeaseWatch watch = new LeaseWatch(get(Database.class), source.withZone(ZoneOffset.UTC))) {
      CountDownLatch cut = new CountDownLatch(1);
      watch.watch(new Lease(null, UUID.randomUUID(), "task", UUID.randomUUID()), cut::countDown);
      now.set(Instant.EPOCH.plusSeconds(11));
      assertThat(cut.await(1, TimeUnit.MINUTES)).isTrue();
    }
  }

  @Test
  void aTeamThatAnOrganisationsHaltDidNotReachIsHaltedOnceItIsRepaired() {
    team.apply();
    TestTeam other = new TestTeam(folder, "other", team.first);
    other.apply();
    String id = other.drain(other.submit(BRIEF)).id();
    other.approve(other.first, id);
    other.refileFirstEntry("elsewhere");
    HaltView halt = team.halt(Halt.Scope.ORGANISATION, null);
    other.refileFirstEntry("authority");

    assertThat(halt.unreached()).containsExactly(other.name);
    assertThat(other.drain(id).state()).isEqualTo(TaskState.HALTED);
    assertThat(other.merges()).isZero();

    team.retract(halt);
    get(Steering.class).retry(other.first, other.name, id);
    other.merged(id);
  }

  @Test
  void theRunsOfATeamThatAHaltDoesNotReachLoseTheirLeases() {
    team.apply();
    TestTeam other = new TestTeam(folder, "other", team.first);
    other.apply();
    other.submit(BRIEF);
    Job job = other.takeJobs().getFirst();
    Database database = get(Database.class);
    UUID organisation = team.first.organisation();
    Lease lease =
        database.call(organisation, tx -> Lease.take(tx, job.team(), job.owner(), "task"));
    other.refileFirstEntry("elsewhere");

    team.halt(Halt.Scope.ORGANISATION, null);

    assertThat(database.<Boolean>call(organisation, lease::isHeld)).isFalse();
  }
}
