package org.countersign.app.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.countersign.app.forge.Forge.Check.State;
import org.countersign.app.jobs.Job;
import org.countersign.app.jobs.JobAbandoned;
import org.countersign.app.team.SecretChanges;
import org.countersign.app.team.Teams;
import org.countersign.core.CommitId;
import org.countersign.core.authority.Halt;
import org.countersign.core.evidence.Verification;
import org.countersign.core.request.HaltView;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.countersign.core.team.ForgeSpec.MergeMethod;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A task's life on a forge, which is the same on every kind. */
public abstract class ForgeContract {
  @TempDir Path folder;

  protected TestTeam team;
  protected TestForge forge;
  private ForgeRelay relay;
  private final Map<String, Object> keys = new HashMap<>();
  private Duration ahead = Duration.ZERO;

  /** A new repository that has the commits of this bare one, and merges by this method. */
  protected abstract TestForge host(Path bare, MergeMethod method) throws IOException;

  @AfterEach
  void stop() {
    pass(ahead.negated());
    if (relay != null) {
      relay.close();
    }
  }

  /** Override it to leave out a method that the forge lacks. */
  protected boolean has(MergeMethod method) {
    return true;
  }

  @ParameterizedTest
  @EnumSource
  void aTaskIsMergedByEachMethodOntoABaseThatHasMoved(MergeMethod method) throws IOException {
    assumeTrue(has(method), "This forge has no such method.");
    start(method);
    String task = published();
    CommitId first = head(task);
    push("main");
    team.approve(team.first, task);
    if (method == MergeMethod.FAST_FORWARD) {
      assertThat(settle(task).state()).isEqualTo(TaskState.READY);
      assertThat(head(task)).isNotEqualTo(first);
      assertThat(forge.status(first)).contains(State.PENDING);
      team.approve(team.first, task);
    }
    Verification verification = merged(task);

    CommitId landed = new CommitId(git("rev-parse", "origin/main"));
    assertThat(verification.commit())
        .isEqualTo(landed)
        .isEqualTo(team.task(task).delivery().commit());
    assertThat(verification.story().getLast()).contains(landed.hex(), head(task).hex());
    assertThat(landed.equals(head(task))).isEqualTo(method == MergeMethod.FAST_FORWARD);
    assertThat(git("rev-list", "--merges", "origin/main").isEmpty())
        .isEqualTo(method != MergeMethod.MERGE);
    assertThat(git("ls-tree", "-r", "--name-only", "origin/main"))
        .contains("docs/note.md", "theirs");
    assertThat(forge.body(number(task))).contains(landed.hex(), head(task).hex());
    assertThat(team.kinds(task)).containsOnlyOnce("pull-request-opened", "merge-authorised");
  }

  @Test
  void theStatusWaitsForApprovalAndChecksAndAnOutageIsWaitedOut() throws IOException {
    keys.put("checks", List.of("build"));
    start(MergeMethod.MERGE);
    team.reviewer = TestTeam.APPROVE.replace("A finding.", "Fixes #1 for @person.");
    team.apply();
    String task = published();
    assertThat(forge.body(number(task)))
        .contains(
            "Write a note.", "checker approves", "Tokens: 0", "task evidence " + task, "Fixes")
        .doesNotContain("#1", "@person");
    assertThat(forge.merge(number(task))).isFalse();
    Files.writeString(
        folder.resolve("signers"),
        "*@countersign.invalid " + get(Teams.class).commitKey(team.first, team.name));
    git("fetch", "-q");
    git("-c", "gpg.ssh.allowedSignersFile=../signers", "verify-commit", head(task).hex());

    team.approve(team.first, task);
    team.step();
    assertThat(team.task(task).reason()).contains("Waiting for the forge's checks", "build");
    pass(Duration.ofHours(2));
    assertThat(settle(task).reason()).contains("did not end in time");
    forge.report(head(task), "build", State.FAILURE);
    retry(task);
    assertThat(settle(task).reason()).contains("have failed", "build");
    assertThat(forge.status(head(task))).contains(State.PENDING);

    forge.report(head(task), "build", State.SUCCESS);
    relay.down = true;
    retry(task);
    team.step();
    assertThat(team.task(task).state()).isEqualTo(TaskState.RUNNING);
    assertThat(team.task(task).reason()).contains("does not answer");
    relay.down = false;
    merged(task);
    assertThat(forge.status(head(task))).contains(State.SUCCESS);
  }

  @Test
  void aPushByAnyoneElseVoidsReviewAndApprovalAndAClosedOneCancels() throws IOException {
    start(MergeMethod.SQUASH);
    String task = published();
    long first = number(task);
    String branch =
        git("ls-remote", "origin", "refs/heads/countersign/*").replaceFirst(".*refs/heads/", "");
    team.approve(team.first, task);
    relay.before =
        write -> {
          if (write.endsWith("/merge")) {
            relay.before = _ -> {};
            push(branch);
          }
        };
    assertThat(settle(task).reason()).contains("voids review and approval");
    assertThat(team.task(task).reviews()).isEmpty();
    assertThat(forge.status(head(task))).contains(State.PENDING);
    assertThat(forge.isOpen(first)).isFalse();
    assertThat(git("ls-remote", "origin", "main")).startsWith(team.task(task).base().hex());

    retry(task);
    assertThat(settle(task).state()).isEqualTo(TaskState.READY);
    assertThat(team.kinds(task)).filteredOn("review"::equals).hasSize(2);
    assertThat(number(task)).isNotEqualTo(first);
    assertThat(git("ls-remote", "origin", branch)).doesNotContain(head(task).hex());

    forge.close(number(task));
    pass(Duration.ofMinutes(6));
    assertThat(settle(task).state()).isEqualTo(TaskState.CANCELLED);
    assertThat(team.task(task).reason()).contains("Somebody closed");
  }

  @Test
  void aHaltTakesTheStatusBackAndAMergeWithoutLeaveGetsNoEvidence() throws IOException {
    start(MergeMethod.SQUASH);
    String task = published();
    team.approve(team.first, task);
    relay.before = write -> relay.down = write.endsWith("/merge");
    until(() -> {
      team.step();
      return relay.down;
    });
    assertThat(forge.status(head(task))).contains(State.SUCCESS);
    relay.before = _ -> {};
    relay.down = false;
    HaltView halt = team.halt(Halt.Scope.REPOSITORY, "app");
    visit();
    assertThat(forge.status(head(task))).contains(State.FAILURE);
    assertThat(forge.merge(number(task))).isFalse();
    assertThat(settle(task).state()).isEqualTo(TaskState.HALTED);

    forge.unprotect();
    assertThat(forge.merge(number(task))).isTrue();
    team.retract(halt);
    for (int again = 0; again < 2; again++) {
      retry(task);
      assertThat(settle(task).state()).isEqualTo(TaskState.CANCELLED);
      assertThat(team.task(task).reason()).contains("no authorisation was in force");
    }
    refuses("not-merged", () -> get(Tasks.class).evidence(team.first, team.name, task));
    assertThat(team.kinds(task)).containsOnlyOnce("pull-request-opened");
  }

  @Test
  void aServerThatDiesAfterEachKindOfWriteOpensAndMergesOnce() throws IOException {
    start(MergeMethod.SQUASH);
    String task = team.ready(TestTeam.BRIEF);
    Set<String> survived = new HashSet<>();
    team.approve(team.first, task);
    until(() -> {
      for (Job job : team.takeJobs()) {
        while (dies(job, survived)) {
          // Its attempts are not what is tested here.
          team.asOwner("update task set attempts = 0 where id = ?", job.owner());
        }
      }
      return !team.task(task).state().isMoving();
    });
    team.merged(task);
    assertThat(survived).hasSizeGreaterThanOrEqualTo(4);
    assertThat(relay.writes).filteredOn(write -> write.endsWith("/merge")).hasSize(1);
    assertThat(team.kinds(task)).containsOnlyOnce("pull-request-opened", "merged");
  }

  /** The server reads its clock as soon as the forge has answered. */
  private boolean dies(Job job, Set<String> survived) {
    try {
      TestClock.watched(
          () -> {
            if (survived.addAll(relay.writes)) {
              throw new JobAbandoned("The server dies.");
            }
          },
          () -> get(TaskJobs.class).perform(job));
      return false;
    } catch (JobAbandoned death) {
      return true;
    }
  }

  @Test
  void aBaseThatMovesAsTheForgeMergesIsToldAndAPipelineWaitsForApproval() throws IOException {
    start(MergeMethod.SQUASH);
    team.worker = "mkdir .woodpecker && echo 'steps: []' > .woodpecker/ci.yml";
    team.apply();
    String task = team.ready("Paths: .woodpecker/**\nObjective: Close #1.");
    visit();
    assertThat(git("ls-remote", "origin")).doesNotContain("countersign/");

    team.approve(team.first, task);
    relay.before =
        write -> {
          if (write.endsWith("/merge")) {
            relay.before = _ -> {};
            push("main");
          }
        };
    assertThat(settle(task).state()).isEqualTo(TaskState.MERGED);
    git("fetch", "-q");
    assertThat(git("log", "--format=%B", head(task).hex(), "origin/main"))
        .contains("Close # 1")
        .doesNotContain("#1");
    // A forge may decline that merge, and the gate then runs on the new base.
    if (team.kinds(task).contains("merge-failed")) {
      team.merged(task);
    } else {
      assertThat(team.task(task).reason()).contains("other files");
      refuses("merged-otherwise", () -> get(Tasks.class).evidence(team.first, team.name, task));
    }
  }

  protected void start(MergeMethod method) throws IOException {
    team = new TestTeam(folder);
    forge = host(folder.resolve("core/remote.git"), method);
    keys.putAll(forge.keys());
    relay = new ForgeRelay((String) keys.get("api_url"));
    keys.putAll(Map.of("api_url", relay.url(), "merge_method", method.word()));
    team.repository.putAll(Map.of("url", forge.url(), "credential_secret", "FORGE", "forge", keys));
    team.apply();
    get(SecretChanges.class).set(team.first, team.name, "FORGE", forge.token());
    TestTeam.run(folder, "git", "clone", "-q", forge.personsUrl(), "person");
  }

  /** A task that is ready, with its pull request. */
  protected String published() {
    String task = team.ready(TestTeam.BRIEF);
    visit();
    assertThat(team.task(task).pullRequest()).as(team.steps(task).toString()).isNotNull();
    assertThat(forge.status(head(task))).contains(State.PENDING);
    return task;
  }

  protected Verification merged(String task) {
    settle(task);
    git("fetch", "-q");
    return team.merged(task);
  }

  /** Runs its jobs, however soon they are due, until it rests. */
  protected TaskView settle(String task) {
    until(() -> {
      team.step();
      return !team.task(task).state().isMoving();
    });
    visit();
    return team.task(task);
  }

  public static void until(BooleanSupplier condition) {
    long end = System.nanoTime() + Duration.ofMinutes(2).toNanos();
    while (!condition.getAsBoolean()) {
      assertThat(end - System.nanoTime()).as("the time left to wait").isPositive();
      LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
    }
  }

  protected void visit() {
    get(PullRequests.class).visitDue(team.first.organisation());
  }

  protected void retry(String task) {
    get(Steering.class).retry(team.first, team.name, task);
  }

  protected void pass(Duration time) {
    ahead = ahead.plus(time);
    TestClock.advance(Thread.currentThread(), time);
  }

  protected CommitId head(String task) {
    return team.task(task).head();
  }

  protected long number(String task) {
    return team.task(task).pullRequest().number();
  }

  /** A person adds a file to the branch. */
  private void push(String branch) {
    TestTeam.run(
        folder.resolve("person"),
        "sh",
        "-ec",
        "git fetch -q; git checkout -q origin/$0; echo x > theirs; git add .;"
            + " git -c user.name=t -c user.email=t@example.org commit -qm Theirs; git push -q origin HEAD:$0",
        branch);
  }

  protected String git(String... arguments) {
    return TestTeam.run(
        folder.resolve("person"),
        Stream.concat(Stream.of("git"), Stream.of(arguments)).toArray(String[]::new));
  }
}
