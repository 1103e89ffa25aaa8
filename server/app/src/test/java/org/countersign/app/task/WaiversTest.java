package org.countersign.app.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.BRIEF;
import static org.countersign.app.task.TestTeam.refuses;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.countersign.app.authority.Inbox;
import org.countersign.app.authority.Requests;
import org.countersign.app.jobs.Job;
import org.countersign.app.jobs.Lease;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.core.authority.Check;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.Request;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.authority.Waived;
import org.countersign.core.request.HaltView;
import org.countersign.core.request.InboxItem;
import org.countersign.core.request.RequestView;
import org.countersign.core.request.WaiverForm;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.countersign.core.task.Unmet;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class WaiversTest {
  @TempDir Path folder;
  private TestTeam team;

  @BeforeEach
  void makeTeam() {
    team = new TestTeam(folder);
  }

  private String blocked(Check check) {
    team.apply();
    TaskView task = team.drain(team.submit(BRIEF));
    assertThat(task.state()).isEqualTo(TaskState.BLOCKED);
    assertThat(task.waivable().check()).isEqualTo(check);
    return task.id();
  }

  private RequestView filledIn(String task) {
    return get(Waivers.class)
        .request(
            team.first,
            team.name,
            new WaiverForm(null, null, task, null, null, null, null, "It is needed.", "OPS-1"));
  }

  @ParameterizedTest
  @EnumSource(names = {"PATHS", "GATE_COMMAND", "REVIEW"})
  void eachRefusalLeadsToARequestWhoseApprovalLetsTheTaskGoOn(Check check) {
    switch (check) {
      case PATHS -> team.worker = "mkdir -p lib; echo x > 'lib/a*{b,c}.txt'; echo x > '~odd '";
      case GATE_COMMAND -> team.repository.put("gate", "false");
      default -> team.reviewer = TestTeam.verdict("changes");
    }
    String id = blocked(check);
    Caller second = team.join(TeamRole.APPROVER);
    assertThat(get(Inbox.class).of(team.first).items())
        .extracting(InboxItem::id)
        .containsExactly(id);
    RequestView request = filledIn(id);
    assertThat(get(Inbox.class).of(team.first).items()).isEmpty();

    refuses("four-eyes", () -> team.allow(team.first, request.id()));
    assertThat(team.task(id).state()).isEqualTo(TaskState.BLOCKED);
    assertThat(get(Inbox.class).of(second).items())
        .extracting(InboxItem::id)
        .containsExactly(request.id());
    team.allow(second, request.id());

    TaskView ready = team.drain(id);
    assertThat(ready.state()).as(ready.reason()).isEqualTo(TaskState.READY);
    assertThat(ready.waivers()).containsExactly(new Waived(check, request.id()));
    assertThat(ready.reason()).contains("waived by " + request.id());
    // The base moves, so that the gate runs again. That is the same use.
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
    team.approve(team.first, id);
    team.merged(id);
    assertThat(team.request(request.id()).uses()).hasSize(1);
  }

  @Test
  void theRequestCoversMorePathsThanAWaiverCanName() {
    team.worker = "mkdir -p lib/gen; touch lib/a; for i in $(seq 60); do touch lib/gen/$i; done";
    String id = blocked(Check.PATHS);

    RequestView request = team.allow(team.first, filledIn(id).id());

    assertThat(team.drain(id).state()).isEqualTo(TaskState.READY);
    assertThat(request.summary()).endsWith("allowing lib/a, lib/gen/**.");
  }

  @Test
  void aLinkOutOfTheRepositoryCannotBeWaived() {
    team.worker = "ln -sfn /etc/passwd link";
    team.apply();
    team.allow(
        team.first,
        get(Waivers.class)
            .request(
                team.first,
                team.name,
                new WaiverForm(
                    Check.PATHS, null, null, null, List.of("**"), null, 9, "Anything.", "OPS-1"))
            .id());

    TaskView task = team.drain(team.submit(BRIEF));
    assertThat(task.state()).isEqualTo(TaskState.BLOCKED);
    assertThat(task.waivable()).isNull();
    refuses("terms-invalid", () -> filledIn(task.id()));
  }

  @Test
  void aWaiverThatIsRevokedAfterItsUseStopsTheMerge() {
    team.repository.put("gate", "false");
    String id = blocked(Check.GATE_COMMAND);
    String waiver = team.allow(team.first, filledIn(id).id()).id();
    team.drain(id);
    get(Requests.class).revoke(team.first, team.name, waiver, "A mistake.");
    team.approve(team.first, id);

    assertThat(team.drain(id).reason()).contains(waiver, "revoked");
    assertThat(team.merges()).isZero();
  }

  @Test
  void aWaiverThatIsApprovedUnderAHaltWaitsForItsEnd() {
    team.repository.put("gate", "false");
    String id = blocked(Check.GATE_COMMAND);
    String waiver = filledIn(id).id();
    HaltView halt = team.halt(Halt.Scope.TASK, id);
    team.allow(team.first, waiver);

    assertThat(team.drain(id).state()).isEqualTo(TaskState.HALTED);
    team.retract(halt);
    assertThat(team.drain(id).state()).isEqualTo(TaskState.READY);
  }

  @Test
  void fiftyParallelUsesOfAWaiverWithThreeGiveThree() throws Exception {
    team.apply();
    String waiver =
        team.allow(
                team.first,
                get(Waivers.class)
                    .request(
                        team.first,
                        team.name,
                        new WaiverForm(
                            Check.GATE_COMMAND,
                            null,
                            null,
                            null,
                            null,
                            "1h",
                            3,
                            "It is flaky.",
                            "OPS-1"))
                    .id())
            .id();
    IntStream.range(0, 50).forEach(_ -> team.submit(BRIEF));
    Database database = get(Database.class);
    CountDownLatch start = new CountDownLatch(50);
    List<Callable<Boolean>> uses = new ArrayList<>();
    for (Job job : team.takeJobs()) {
      Task task =
          database.call(
              job.team().organisation(),
              tx -> Task.of(tx, job.team(), tx.em().find(TaskRow.class, job.owner())));
      Lease lease =
          database.call(
              job.team().organisation(),
              tx -> Lease.take(tx, job.team(), job.owner(), task.row().chain()));
      uses.add(() -> {
        start.countDown();
        start.await();
        return get(Excuses.class)
            .excuse(
                lease, task, new Unmet(Check.GATE_COMMAND, task.row().progress().base(), List.of()))
            .isPresent();
      });
    }

    try (ExecutorService threads = Executors.newFixedThreadPool(50)) {
      assertThat(threads.invokeAll(uses)).hasSize(50).filteredOn(Future::resultNow).hasSize(3);
    }
    assertThat(team.request(waiver).uses()).hasSize(3);
    assertThat(team.request(waiver).state()).isEqualTo(Request.State.SPENT);
  }
}
