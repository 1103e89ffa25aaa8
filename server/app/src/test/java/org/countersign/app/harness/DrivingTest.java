package org.countersign.app.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.countersign.app.sandbox.OrganisationCeilings;
import org.countersign.app.task.Steering;
import org.countersign.app.task.TestTeam;
import org.countersign.cli.standin.Call;
import org.countersign.cli.standin.Reply;
import org.countersign.core.evidence.Verification;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.countersign.core.team.CeilingFile;
import org.countersign.core.team.Harness;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The real CLIs in real sandboxes: falling back, resuming, effort and the turn cap. */
@EnabledIfEnvironmentVariable(
    named = "COUNTERSIGN_TEST_ALL",
    matches = "1",
    disabledReason = "Slow: runs with --all.")
class DrivingTest {
  private CliTeam cli;
  private TestTeam team;

  @BeforeAll
  static void install() throws IOException {
    CliTeam.install(Harness.CLAUDE);
    CliTeam.install(Harness.CODEX);
  }

  @BeforeEach
  void makeTeam(@TempDir Path folder) {
    cli = new CliTeam(folder);
    team = cli.team;
  }

  @AfterEach
  void stopModels() {
    cli.close();
  }

  @ParameterizedTest
  @CsvSource({
    "CLAUDE, CODEX, 529, 3",
    "CODEX, CLAUDE, 500, 3",
    "CLAUDE, CODEX, 429, 1",
    "CODEX, CLAUDE, 429, 1"
  })
  void oneFallsBackToTheOther(Harness first, Harness second, int status, int attempts) {
    cli.answer(first, _ -> Reply.error(status, "Not now."));
    cli.worker.put("fallback", second);
    cli.apply(first);
    TaskView task = cli.drainTo(TaskState.READY, team.submit(TestTeam.BRIEF));

    assertThat(task.runs()).filteredOn(run -> first.word().equals(run.harness())).hasSize(attempts);
    assertThat(cli.model(first).calls()).hasSizeLessThanOrEqualTo(status == 429 ? 1 : 9);
    team.approve(team.first, task.id());
    assertThat(team.merged(task.id()).record())
        .map(Verification.Fact::value)
        .anyMatch(fact -> fact.startsWith("harness " + second.word()));
    assertThat(team.remoteGit("show", "main:docs/note.md")).isEqualTo(second.word());
  }

  @ParameterizedTest
  @CsvSource({"CLAUDE, true", "CODEX, true", "CLAUDE, false", "CODEX, false"})
  void reworkGoesOnWithTheConversationIfAskedTo(Harness harness, boolean resume) {
    cli.worker.put("resume", resume);
    cli.apply(harness);
    String id = cli.drainTo(TaskState.READY, team.submit(TestTeam.BRIEF)).id();
    int before = cli.model(harness).calls().size();
    get(Steering.class).requestChanges(team.first, team.name, id, "Mention a heron.");
    cli.drainTo(TaskState.READY, id);

    Call rework = cli.model(harness).calls().get(before);
    assertThat(rework.prompt()).contains("Mention a heron.", "Write a note.");
    assertThat(rework.toolResults()).as(cli.log(id)).isEqualTo(resume ? 1 : 0);
    team.approve(team.first, id);
    team.merged(id);
    assertThat(
            team.asOwner(
                "delete from conversation where organisation_id = ?", team.first.organisation()))
        .isZero();
  }

  @Test
  void aConversationEndsWhenTheBotMayReadLess() {
    cli.worker.put("resume", true);
    cli.apply(Harness.CLAUDE);
    String id = cli.drainTo(TaskState.READY, team.submit(TestTeam.BRIEF)).id();
    int before = cli.model(Harness.CLAUDE).calls().size();
    get(OrganisationCeilings.class)
        .set(team.first, CeilingFile.parse("deny_read: [private.txt]", "ceiling.yaml"));
    get(Steering.class).requestChanges(team.first, team.name, id, "Mention a heron.");
    cli.drainTo(TaskState.READY, id);

    assertThat(cli.model(Harness.CLAUDE).calls().get(before).toolResults()).isZero();
  }

  @ParameterizedTest
  @EnumSource(
      value = Harness.class,
      names = {"CLAUDE", "CODEX"})
  void aConversationThatCannotBeReadIsLeftBehind(Harness harness) {
    cli.worker.put("resume", true);
    cli.apply(harness);
    String id = cli.drainTo(TaskState.READY, team.submit(TestTeam.BRIEF)).id();
    assertThat(
            team.asOwner(
                "update conversation set content = 'junk' where organisation_id = ?",
                team.first.organisation()))
        .isPositive();
    int before = cli.model(harness).calls().size();
    get(Steering.class).requestChanges(team.first, team.name, id, "Again.");

    cli.drainTo(TaskState.READY, id);
    assertThat(cli.model(harness).calls().get(before).prompt()).contains("# Ground rules");
  }

  @ParameterizedTest
  @EnumSource(
      value = Harness.class,
      names = {"CLAUDE", "CODEX"})
  void theBriefsEffortReachesTheModel(Harness harness) {
    cli.worker.put("effort", "high");
    cli.apply(harness);
    team.submit("Effort: low\n" + TestTeam.BRIEF);
    team.step();
    assertThat(cli.model(harness).calls()).map(Call::effort).isNotEmpty().containsOnly("low");
  }

  @Test
  void atItsTurnCapItAsksAndGoesOn() {
    cli.worker.putAll(
        Map.of("limits", Map.of("turns", 3), "ask_at_turn_cap", true, "resume", true));
    cli.answer(
        Harness.CLAUDE,
        call ->
            call.toolResults() < 4
                ? CliTeam.shell(
                    Harness.CLAUDE, "echo %d >> docs/note.md".formatted(call.toolResults()))
                : Reply.tool("StructuredOutput", Map.of("status", "done", "summary", "Counted.")));
    cli.apply(Harness.CLAUDE);
    TaskView task = cli.drainTo(TaskState.QUESTION, team.submit(TestTeam.BRIEF));
    assertThat(task.question()).contains("used all its turns");

    get(Steering.class).answer(team.first, team.name, task.id(), "Go on.");
    cli.drainTo(TaskState.READY, task.id());
    team.approve(team.first, task.id());
    team.merged(task.id());
    assertThat(team.remoteGit("show", "main:docs/note.md")).isEqualTo("0\n1\n2\n3");
  }

  @ParameterizedTest
  @CsvSource({"true, READY", "false, BLOCKED"})
  void claudeCodeHasBackgroundTasksOnlyIfAskedForAndWaitsForThem(boolean asked, TaskState state) {
    cli.worker.put("background_tasks", asked);
    cli.answer(
        Harness.CLAUDE,
        call ->
            call.toolResults() == 0
                ? Reply.tool(
                    "Bash",
                    Map.of("command", "sleep 2; touch docs/note.md", "run_in_background", true))
                : Reply.text("Done."));
    cli.apply(Harness.CLAUDE);
    cli.drainTo(state, team.submit(TestTeam.BRIEF));
  }

  @Test
  void aCommandThatCodexLeavesRunningFailsTheAttempt() {
    cli.answer(
        Harness.CODEX,
        call ->
            call.toolResults() == 0
                ? Reply.tool(
                    "exec_command",
                    Map.of("cmd", "touch docs/note.md; sleep 600", "yield_time_ms", 250))
                : Reply.text("Done."));
    cli.apply(Harness.CODEX);
    assertThat(cli.drainTo(TaskState.BLOCKED, team.submit(TestTeam.BRIEF)).reason())
        .contains("still running", "sleep 600");
  }
}
