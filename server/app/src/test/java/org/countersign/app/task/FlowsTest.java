package org.countersign.app.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.BRIEF;
import static org.countersign.app.task.TestTeam.refuses;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.countersign.core.authority.Halt;
import org.countersign.core.task.FlowView;
import org.countersign.core.task.FlowView.Status;
import org.countersign.core.task.Review;
import org.countersign.core.task.RunView;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** The shipped flows and a team's own, in real sandboxes. */
@Timeout(180)
class FlowsTest {
  private static final String FINDS_A_BUG_ONCE =
      "if grep -q mended docs/note.md; then %s; else %s; fi"
          .formatted(
              TestTeam.APPROVE,
              TestTeam.verdict("changes").replace("A finding.", "docs/note.md:1 [bug] Wrong."));

  private TestTeam team;

  @BeforeEach
  void makeTeam(@TempDir Path folder) {
    team = new TestTeam(folder);
  }

  private static String reports(String summary) {
    return "printf '{\"status\":\"done\",\"summary\":\"%s\"}' \""
        + summary
        + "\" > $COUNTERSIGN_RESULT";
  }

  private void addBot(String role, String script) {
    team.moreBots.add(
        Map.of(
            "name",
            role,
            "role",
            role,
            "harness",
            "command",
            "command",
            List.of("sh", "-c", script)));
  }

  private void ownFlow(String steps) {
    team.teamKeys.put(
        "flows",
        Map.of(
            "own",
            Map.of(
                "loops",
                Map.of("again", 1),
                "steps",
                new Load(LoadSettings.builder().build()).loadFromString(steps))));
    team.teamKeys.put("classes", Map.of("own", Map.of("flow", "own")));
  }

  @Test
  void aScoutsNoteReachesTheWorkerAsDataAndBugsGoToTheBugfixer() {
    team.push("echo plum > .env");
    team.push("git rm -q .env; echo two > docs/index.md");
    team.push("echo three > docs/index.md");
    addBot(
        "scout",
        "echo x > docs/scouted.md; git fsck --no-dangling && "
            + reports(
                "Saw $(git rev-list --count HEAD) commits, $(git show HEAD^:docs/index.md), $(git log -p | grep -c plum) plum."));
    addBot("bugfixer", "echo mended >> docs/note.md");
    team.worker =
        "ls docs; cat $COUNTERSIGN_BRIEF; echo has $(git rev-list --count HEAD); echo x > docs/note.md";
    team.reviewer = "cat $COUNTERSIGN_BRIEF; " + FINDS_A_BUG_ONCE;
    team.apply();

    String id = team.ready("Scout: yes\n" + BRIEF);

    // The one plum is that of private.txt. The history ends before the commit with the .env.
    assertThat(team.log(id, RunView.Kind.WORKER))
        .containsPattern("rank=\"content\">\\s+Saw 2 commits, two, 1 plum\\.\\s+</quoted-")
        .contains("has 1")
        .doesNotContain("scouted.md");
    assertThat(team.log(id, RunView.Kind.REVIEW)).doesNotContain("Saw 2");
    TaskView task = team.task(id);
    assertThat(task.runs())
        .extracting(RunView::bot)
        .filteredOn(Objects::nonNull)
        .containsExactly("scout", "coder", "checker", "bugfixer", "checker");
    assertThat(task.flow().loops()).contains(new FlowView.Loop("rework", 1, 2));
    team.approve(team.first, id);
    team.merged(id);
  }

  @Test
  void aTeamWithNeitherSkipsTheScoutAndARetryCanKeepItsRounds() {
    team.reviewer = FINDS_A_BUG_ONCE;
    team.apply();
    refuses("step-not-optional", () -> team.submit("Steps off: review\n" + BRIEF));
    String id = team.submit("Scout: yes\n" + BRIEF);
    for (int jobs = 0; jobs < 3; jobs++) {
      team.step();
    }
    Steering steering = get(Steering.class);
    steering.cancel(team.first, team.name, id);
    TaskView kept = steering.retry(team.first, team.name, id, true);
    assertThat(kept.step()).isEqualTo("fix");
    assertThat(kept.flow().loops()).contains(new FlowView.Loop("rework", 1, 2));
    assertThat(kept.flow().steps().getFirst().status()).isEqualTo(Status.OFF);
    assertThat(kept.flags().getFirst().text()).contains("no bot with the role scout");

    TaskView blocked = team.drain(id);
    assertThat(blocked.state()).isEqualTo(TaskState.BLOCKED);
    assertThat(blocked.runs()).filteredOn(run -> "coder".equals(run.bot())).hasSize(3);
    refuses("rounds-used-up", () -> steering.retry(team.first, team.name, id, true));
    assertThat(steering.retry(team.first, team.name, id).flow().loops())
        .contains(new FlowView.Loop("rework", 0, 2));

    team.editProgress(id, "\"route\":{", "\"route\":{\"switches\":{\"scout\":true},");
    assertThat(team.drain(id).reason()).contains("is not the one on the ledger");
  }

  @Test
  void branchesRunAtTheSameTimeAndAHaltStopsThemAll() throws InterruptedException {
    team.worker = "echo began; sleep 600";
    team.apply();
    String id = team.submit("Class: audit\nObjective: Look.");
    Thread job = Thread.ofPlatform().start(team::step);
    while (job.isAlive() && team.log(id, RunView.Kind.WORKER).split("began", -1).length < 3) {
      Thread.sleep(50);
    }
    assertThat(team.task(id).runs())
        .extracting(RunView::status)
        .containsExactly(RunView.Status.RUNNING, RunView.Status.RUNNING);

    var halt = team.halt(Halt.Scope.BOT, "coder");
    job.join();
    assertThat(team.task(id).runs())
        .extracting(RunView::status)
        .containsOnly(RunView.Status.HALTED);

    team.retract(halt);
    team.worker =
        "echo x > docs/x.md; " + reports("$(grep -c 'Note of the step' $COUNTERSIGN_BRIEF) notes");
    team.apply();
    get(Steering.class).retry(team.first, team.name, id);
    TaskView done = team.drain(id);
    assertThat(done.summary()).isEqualTo("2 notes");
    assertThat(done.state()).isEqualTo(TaskState.READY);
    assertThat(done.head()).isNull();
  }

  @Test
  void adviceIsNoReviewAndAStepsSandboxOnlyNarrows() {
    ownFlow(
        """
        ask: {kind: person, ask: 'Shall it start?', next: {done: work}}
        work: {kind: agent, sandbox: {deny_read: [private.txt], network: [wider.example.org]}, next: {done: gate}}
        gate: {kind: checks, next: {green: both, red: {to: work, loop: again}}}
        both:
          kind: parallel
          steps:
            review: {kind: evaluator}
            tests: {kind: evaluator, advisory: true, role: tester, focus: Count the tests.}
          next: {approve: approval, changes: {to: work, loop: again}}
        approval: {kind: person, next: {approve: merge, changes: work}}
        merge: {kind: publish, next: {changes: work}}
        """);
    team.repository.put("gate", "test -f private.txt");
    team.worker = "test ! -e private.txt && echo x > docs/note.md";
    addBot(
        "tester",
        "! touch docs/x && grep -q 'Count the tests' $COUNTERSIGN_BRIEF && "
            + TestTeam.verdict("changes"));
    team.apply();
    String id = team.submit("Class: own\n" + BRIEF);
    assertThat(team.task(id).question()).isEqualTo("Shall it start?");
    get(Steering.class).answer(team.first, team.name, id, "Yes.");
    team.step();
    team.step();

    // The halt is on a bot that has not run yet.
    var halt = team.halt(Halt.Scope.BOT, "tester");
    assertThat(team.drain(id).state()).isEqualTo(TaskState.HALTED);
    team.retract(halt);
    get(Steering.class).retry(team.first, team.name, id);

    TaskView task = team.drain(id);
    assertThat(task.state()).as(task.reason()).isEqualTo(TaskState.READY);
    assertThat(task.runs().getFirst().sandbox().network()).isEmpty();
    assertThat(task.reviews()).extracting(Review::bot).containsExactly("checker");
    assertThat(task.flow().notes())
        .containsExactly(new FlowView.Note("tests", "tester", task.head(), "A finding."));
    assertThat(team.kinds(id)).containsOnlyOnce("review", "advice");
    team.approve(team.first, id);
    team.merged(id);
  }
}
