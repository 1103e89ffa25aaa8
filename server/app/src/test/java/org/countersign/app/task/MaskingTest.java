package org.countersign.app.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.BRIEF;

import java.nio.file.Path;
import java.util.stream.Collectors;
import org.countersign.app.team.SecretChanges;
import org.countersign.core.task.Flag;
import org.countersign.core.task.LogPage;
import org.countersign.core.task.RunView;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bots and gates that have come by one of the team's secrets, and repeat it. */
class MaskingTest {
  private static final String KNOWS = "S=plum-7741; S=$S-river; ";
  private static final String MASKED = "[secret TOKEN]";
  private static final String WORKS = "; echo more >> docs/index.md";

  @TempDir Path folder;
  private TestTeam team;

  @BeforeEach
  void aTeam() {
    team = new TestTeam(folder);
  }

  @Test
  void logsResultsAndHostsShowOnlyTheSecretsName() {
    team.worker =
        KNOWS
            + """
            printf 'a plum-77'; sleep 0.6; echo noise >&2; sleep 0.1; printf '41-river b\\n'
            echo "c $(printf user:$S | base64) d"
            echo $S | od -An -tx1
            curl -s -o /dev/null http://$S.test/
            printf '{"summary": "e %s", "flags": ["f %s", "%01995d%s"]}' $S '\\u0070lum-7741-river' 0 $S > $COUNTERSIGN_RESULT
            mkfifo docs/$S; echo more >> docs/index.md; printf 'the last plum'
            """;
    team.reviewer =
        KNOWS
            + """
            printf '{"verdict": "approve", "commit": "%s", "findings": ["g \\\\u0070lum-7741-river"]}' $COUNTERSIGN_COMMIT > $COUNTERSIGN_RESULT
            """;
    TaskView task = run();

    assertThat(task.state()).as(task.reason()).isEqualTo(TaskState.READY);
    assertThat(log(task))
        .contains(MASKED + " b\n", "c dXNlcjp" + MASKED, " " + MASKED + " 0a", "the last plum")
        .doesNotContain("plum-77", "41-river");
    assertThat(task.summary()).isEqualTo("e " + MASKED);
    assertThat(task.flags())
        .extracting(Flag::text)
        .contains("f " + MASKED)
        .anyMatch(flag -> flag.endsWith("docs/" + MASKED + "."));
    assertThat(task.reviews().getFirst().findings()).containsExactly("g " + MASKED);
    assertThat(task.runs().getFirst().hosts())
        .extracting(RunView.Host::host)
        .containsExactly(MASKED + ".test:80");
    assertThat(task + " " + team.steps(task.id())).doesNotContain("plum");
  }

  @Test
  void aFailureQuotesNoSecret() {
    team.repository.put("gate", KNOWS + "echo denied for $S; exit 1");
    TaskView gated = run();
    assertThat(String.join("\n", gated.gate().findings())).contains("denied for " + MASKED);

    team.worker = KNOWS + "printf '%0295d%s\\n' 0 $S >&2; exit 1";
    assertThat(run().reason()).contains("exited with status 1").doesNotContain("plum");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "echo token=$S >> docs/index.md",
        "echo user:$S | base64 -w 8 > docs/auth",
        "(head -c 100000 /dev/urandom; printf $S; head -c 99 /dev/urandom) > docs/blob.bin",
        "(head -c 60000000 /dev/zero; printf $S) > docs/large.bin",
        "mkdir docs/$S; touch docs/$S/a",
        "ln -s $S docs/link"
      })
  void aChangeThatAddsASecretIsNotKept(String adds) {
    team.worker = KNOWS + adds + WORKS;
    TaskView task = run();
    assertThat(task.state()).isEqualTo(TaskState.BLOCKED);
    assertThat(task.reason()).contains("adds the team's secret TOKEN in docs/");
    assertThat(task.head()).isNull();
    assertThat(task.toString()).doesNotContain("plum");
  }

  @Test
  void aSecretThatTheBaseHoldsMayStayOrMoveButNotSpread() {
    TestTeam.run(
        folder.resolve("core/seed"),
        "sh",
        "-c",
        KNOWS
            + "mkdir docs/$S; touch docs/$S/a; echo $S | tee docs/kept docs/moved && git add ."
            + " && git -c user.name=t -c user.email=t@example.org commit -qm Second && git push -q ../remote.git main");
    team.worker = KNOWS + "echo more >> docs/kept; mv docs/moved docs/there; echo b > docs/$S/b";
    TaskView task = run();
    assertThat(task.state()).as(task.reason()).isEqualTo(TaskState.READY);

    team.worker = "echo more >> docs/kept; cp docs/moved docs/copy";
    assertThat(run().reason()).contains("secret TOKEN in docs/copy, so");
  }

  private TaskView run() {
    team.apply();
    get(SecretChanges.class).set(team.first, team.name, "TOKEN", "plum-7741-river");
    return team.drain(team.submit(BRIEF));
  }

  private String log(TaskView task) {
    return get(Tasks.class).logs(team.first, team.name, task.id(), 0).chunks().stream()
        .map(LogPage.Chunk::text)
        .collect(Collectors.joining());
  }
}
