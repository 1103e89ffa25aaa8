package org.countersign.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.acceptance.SampleTeam.BRIEF;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each gets a message that names the cause, and nothing is lost. */
class BadInputIT {
  private final Installation installation = Installation.shared();
  private final SampleTeam team = new SampleTeam(installation);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Paths: docs/**                                | objective
          Objective: x                                  | paths
          Paths: docs/../x;Objective: x                 | ..
          Class: urgent;Paths: docs/**;Objective: x     | urgent
          Repository: other;Paths: docs/**;Objective: x | other
          """)
  void aBadBriefMakesNoTask(String brief, String named) {
    assertThat(team.apply().trySubmit(brief.replace(';', '\n')).exits(2).out())
        .containsIgnoringCase(named);
    assertThat(team.cli("task", "list").json().path("tasks")).isEmpty();
  }

  @Test
  void aTabOrAnUnknownKeyMakesNoTeam() {
    Path tab = SampleTeam.write(team.folder().resolve("tab.yaml"), "budget:\n\tdaily: 5\n");
    assertThat(installation.cli("apply", tab.toString()).exits(2).err())
        .contains("line 2", "indent with spaces");
    String typo = "{\"text\": \"name: " + team.name + "\\nbugdet: {}\"}";
    assertThat(installation.api("POST", "/teams", typo).body())
        .contains("bugdet", "\"status\":400");
    assertThat(team.cli("task", "list").exits(2).code()).isEqualTo("team-unknown");
  }

  @Test
  void anEmptyOrUnreachableRepositoryIsNamed() throws Exception {
    SampleTeam.gitIn(team.folder(), "init", "--bare", "empty.git");
    team.repository.put("url", team.folder() + "/empty.git");
    assertThat(team.apply().trySubmit(BRIEF).out())
        .contains("repository-empty", "needs a first commit");

    try (ServerSocket hangsUp = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      team.repository.put("url", "https://127.0.0.1:" + hangsUp.getLocalPort() + "/app.git");
    }
    assertThat(team.apply().trySubmit(BRIEF).exits(3).code()).isEqualTo("repository-unreachable");
    team.cli("repo", "check").exits(3);
  }

  @Test
  void aMissingKeyIsNamedBeforeAnythingRuns() {
    assertThat(team.provider("http://127.0.0.1:9").apply().trySubmit(BRIEF).exits(1).out())
        .contains("secret set MAIN_KEY");
  }

  @Test
  void aCrashBlocksAndKeepsTheWork() {
    TaskView blocked =
        team.worker("echo half > docs/note.md; echo last-words; exit 7").apply().run(BRIEF);
    assertThat(blocked.state()).isEqualTo(TaskState.BLOCKED);
    assertThat(blocked.reason()).contains("coder", "7");
    assertThat(team.logs(blocked.id())).contains("last-words");
    assertThat(team.worker("grep half docs/note.md").apply().act(blocked, "retry").state())
        .isEqualTo(TaskState.READY);
  }

  @Test
  void aMissingProgramIsNamed() {
    team.worker.put("command", List.of("no-such-program"));
    TaskView blocked = team.apply().run(BRIEF);
    assertThat(blocked.state()).isEqualTo(TaskState.BLOCKED);
    assertThat(blocked.reason()).contains("no-such-program");
  }

  @Test
  void aWorkerThatChangesNothingIsNotReady() {
    assertThat(team.worker("true").apply().run(BRIEF).reason()).contains("changed nothing");
  }

  @Test
  void aHangEndsAtTheTimeLimit() {
    team.worker.put("limits", Map.of("time", "1s"));
    TaskView limited = team.worker("sleep 600").apply().run(BRIEF);
    assertThat(limited.state()).isEqualTo(TaskState.LIMITED);
    assertThat(limited.reason()).contains("longer than 1s", "`limits`");
  }

  @Test
  void aFloodEndsAtTheLogLimit() {
    TaskView limited = team.worker("yes flood").apply().run(BRIEF);
    assertThat(limited.state()).isEqualTo(TaskState.LIMITED);
    assertThat(team.logs(limited.id()).length()).isBetween(1 << 20, 9 << 20);
  }

  @Test
  void anOversizedResultIsLimited() {
    team.worker.put("limits", Map.of("result", "1MiB"));
    TaskView limited = team.worker("head -c 3000000 /dev/urandom > docs/big").apply().run(BRIEF);
    assertThat(limited.state()).as(limited.reason()).isEqualTo(TaskState.LIMITED);
    assertThat(limited.head()).isNull();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "echo '{not json' >",
        "echo '{\"status\": \"great\", \"verdict\": \"fine\"}' >",
        "head -c 9999 /dev/urandom >",
        "mkfifo",
        "mkdir"
      })
  void nonsenseIsNeitherDoneNorAVerdict(String writer) {
    String nonsense = writer + " \"$COUNTERSIGN_RESULT\"";
    TaskView task =
        team.worker("echo x > docs/note.md; " + nonsense).reviewer(nonsense).apply().run(BRIEF);
    assertThat(task.state()).isEqualTo(TaskState.BLOCKED);
    assertThat(task.reason()).contains("coder failed");

    TaskView again = team.worker("true").apply().act(task, "retry");
    assertThat(again.state()).isEqualTo(TaskState.BLOCKED);
    assertThat(again.reason()).contains("checker gave no verdict");
  }

  @Test
  void whatABotWritesStaysTextInATerminal() {
    team.worker(
        "echo x > docs/note.md; printf 'a\\000b\\033[2J\\377'; "
            + SampleTeam.status("done", "c\0d\033]0;title\007", "\033[31m"));
    TaskView ready = team.apply().run(BRIEF);
    assertThat(ready.state()).as(ready.reason()).isEqualTo(TaskState.READY);
    String shown =
        installation.cli("task", "show", ready.id(), "--team", team.name).out()
            + team.logs(ready.id());
    assertThat(shown).contains("[2J", "title").doesNotContain("\033", "\0");
  }
}
