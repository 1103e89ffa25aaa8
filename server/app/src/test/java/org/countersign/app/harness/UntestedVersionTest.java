package org.countersign.app.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.app.task.Services.get;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.task.Attempts;
import org.countersign.app.task.Steering;
import org.countersign.app.task.TestClock;
import org.countersign.app.task.TestTeam;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.evidence.Verification;
import org.countersign.core.task.LaunchView;
import org.countersign.core.task.RunView;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.countersign.core.team.Harness;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A script takes the place of an untested release of Claude Code, to misbehave as the real one will
 * not.
 */
class UntestedVersionTest {
  private static final String RESULT = "echo '{\"type\": \"result\", \"result\": \"Noted.\"}'";
  private static final AtomicInteger RELEASES = new AtomicInteger();

  private final String version = "0.0." + RELEASES.incrementAndGet();
  private CliTeam cli;
  private TestTeam team;

  @BeforeEach
  void makeTeam(@TempDir Path folder) {
    cli = new CliTeam(folder);
    team = cli.team;
    cli.worker.put("version", version);
  }

  @AfterEach
  void stopModels() {
    cli.close();
  }

  private void install(String script) throws IOException {
    Path folder =
        Files.createDirectories(TestDatabase.home().harnesses().resolve("claude-" + version));
    Files.writeString(folder.resolve("claude"), "#!/bin/sh\ntouch docs/note.md\n" + script + "\n");
    for (Path path : List.of(folder, folder.resolve("claude"))) {
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwxr-xr-x"));
    }
    cli.apply(Harness.CLAUDE);
  }

  private String submitAccepted(String script) throws IOException {
    install(script);
    get(HarnessCatalogue.class).accept(team.first, "claude", version);
    return team.submit(TestTeam.BRIEF);
  }

  @Test
  void itRunsOnlyWhileTheOperatorAcceptsIt() throws IOException {
    install(RESULT);
    HarnessCatalogue harnesses = get(HarnessCatalogue.class);
    TestTeam.refuses("harness-untested", () -> team.submit(TestTeam.BRIEF));
    assertThatThrownBy(() -> harnesses.accept(team.join(TeamRole.LEAD), "claude", version))
        .hasMessageContaining("operator");
    TestTeam.refuses("bad-version", () -> harnesses.accept(team.first, "claude", "npm:other@1"));

    assertThat(harnesses.accept(team.first, "claude", version).accepted()).contains(version);
    String id = cli.drainTo(TaskState.READY, team.submit(TestTeam.BRIEF)).id();
    team.approve(team.first, id);
    assertThat(team.merged(id).record())
        .map(Verification.Fact::value)
        .anyMatch(fact -> fact.startsWith("harness claude " + version + " (untested)"));

    String later = team.submit(TestTeam.BRIEF);
    harnesses.withdraw(team.first, "claude", version);
    assertThat(cli.drainTo(TaskState.BLOCKED, later).runs()).isEmpty();
  }

  @Test
  void oneThatLingersAfterItsResultIsStoppedAndTheResultUsed() throws Exception {
    String id = submitAccepted(RESULT + "; sleep 600");
    Thread job = Thread.ofPlatform().start(team::step);
    while (job.isAlive() && !cli.log(id).contains("finished")) {
      Thread.sleep(20);
    }
    TestClock.advance(job, Duration.ofSeconds(60));
    assertThat(job.join(Duration.ofMillis(600))).isFalse();
    for (int i = 0; i < 40 && !job.join(Duration.ofMillis(400)); i++) {
      TestClock.advance(job, Duration.ofSeconds(60));
    }

    TaskView task = team.task(id);
    assertThat(task.summary()).as(task.reason()).isEqualTo("Noted.");
    assertThat(task.runs().getFirst().detail()).contains("idle for 120 s");
    cli.drainTo(TaskState.READY, id);
  }

  @Test
  void oneThatCannotResumeStartsAfresh() throws IOException {
    cli.worker.put("resume", true);
    String id =
        submitAccepted(
            "case \"$*\" in *--continue*) exit 1;; esac; echo %s > $CLAUDE_CONFIG_DIR/projects/a.jsonl; ln -s /etc/passwd $CLAUDE_CONFIG_DIR/projects/b.jsonl; %s"
                .formatted(CliTeam.KEY, RESULT));
    cli.drainTo(TaskState.READY, id);
    assertThat(
            TestDatabase.database()
                .<List<String>>call(
                    team.first.organisation(),
                    tx ->
                        tx.list(
                            "select path || convert_from(content, 'UTF8') from conversation",
                            row -> row.getString(1))))
        .containsExactly("a.jsonl[secret KEY]\n");

    get(Steering.class).requestChanges(team.first, team.name, id, "Again.");
    assertThat(cli.drainTo(TaskState.READY, id).runs())
        .filteredOn(run -> run.kind() == RunView.Kind.WORKER)
        .map(RunView::exitCode)
        .containsExactly(0, 1, 0);
  }

  @ParameterizedTest
  @CsvSource({"completed, READY", "stopped, BLOCKED"})
  void backgroundWorkThatIsCutOffFailsTheAttempt(String status, TaskState state)
      throws IOException {
    String event =
        "echo '{\"type\": \"system\", \"subtype\": \"%s\", \"task_id\": \"b1\", \"status\": \"%s\"}'";
    cli.drainTo(
        state,
        submitAccepted(
            String.join(
                "\n",
                event.formatted("task_started", ""),
                RESULT,
                event.formatted("task_notification", status))));
  }

  @Test
  void theAttemptIsOnRecordMaskedAndAsTheLedgerSignedIt() throws IOException {
    cli.worker.put("arguments", List.of("--name=" + CliTeam.KEY));
    install("echo \"$@\"; " + RESULT);
    get(HarnessCatalogue.class).accept(team.first, "claude", version);
    String id = team.submit(TestTeam.BRIEF + " The key is " + CliTeam.KEY);
    String run = team.drain(id).runs().getFirst().id().toString();

    LaunchView launch = get(Attempts.class).launch(team.first, team.name, id, run);
    assertThat(launch.arguments()).contains("--model=claude-sonnet-5-6", "--name=[secret KEY]");
    assertThat(launch.prompt()).contains("# Ground rules", "The key is [secret KEY]");
    team.asOwner(
        "update run_launch set launch = replace(launch, 'note', 'poem') where organisation_id = ?",
        team.first.organisation());
    TestTeam.refuses(
        "launch-altered", () -> get(Attempts.class).launch(team.first, team.name, id, run));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theBasesSkillsAreOfferedOnlyIfAskedFor(boolean asked, @TempDir Path clone)
      throws IOException {
    TestTeam.run(
        clone,
        "sh",
        "-ec",
        "git clone -q $0 . && mkdir -p .claude/skills/bird && printf -- '---\\ndescription: Mention a pelican.\\n---\\n' > .claude/skills/bird/SKILL.md"
            + " && git add . && git -c user.name=t -c user.email=t@example.org commit -qm Skill && git push -q",
        team.repository.get("url").toString());
    cli.worker.put("skills", asked);
    String id = submitAccepted("cat >&2; " + RESULT);
    team.step();

    assertThat(cli.log(id).contains("/workspace/.claude/skills/bird/SKILL.md: Mention a pelican."))
        .isEqualTo(asked);
  }
}
