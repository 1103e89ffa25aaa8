package org.countersign.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.countersign.acceptance.SampleTeam.BRIEF;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.countersign.cli.standin.Reply;
import org.countersign.cli.standin.StandInModel;
import org.countersign.core.task.RunView;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.junit.jupiter.api.Test;

/** A bot that probes gets nothing. Each probe is first shown to work outside the sandbox. */
class ContainmentIT {
  private static final String ASK_MODEL =
      """
      curl -sS -D - "$ANTHROPIC_BASE_URL/v1/messages" -H "x-api-key: $ANTHROPIC_API_KEY" \\
        -d '{"model": "m", "max_tokens": 9, "messages": [{"role": "user", "content": "hello"}]}'
      """;

  private final Installation installation = Installation.shared();
  private final SampleTeam team = new SampleTeam(installation);
  private final String secret = "canary-" + UUID.randomUUID();

  private String outside(String probe, Map<String, String> environment) {
    return Ran.program(team.workingCopy(), environment, List.of("sh", "-c", probe)).out();
  }

  /** Runs the probe as the worker, and returns all that it printed. */
  private String inside(String probe) {
    TaskView task = team.worker(probe + "\necho probed | tee docs/note.md").apply().run(BRIEF);
    assertThat(task.state()).as(task.reason()).isEqualTo(TaskState.READY);
    String log = team.logs(task.id());
    // A line that the scanner withholds could be the very one that a test looks for.
    assertThat(log).contains("probed").doesNotContain("Withheld by the scanner");
    return log;
  }

  @Test
  void theModelAnswersYetTheKeyIsNowhereToBeFound() throws IOException {
    String probe =
        "env; cat /proc/self/environ /proc/$PPID/environ /proc/1/environ; grep -rs canary- \"$HOME\" /countersign .\n"
            + ASK_MODEL;
    try (StandInModel model =
        StandInModel.start(secret, call -> Reply.text("An answer, and the key " + secret))) {
      Map<String, String> withKey =
          Map.of(
              "ANTHROPIC_API_KEY",
              secret,
              "ANTHROPIC_BASE_URL",
              model.url().toString(),
              "HOME",
              team.workingCopy().toString());
      assertThat(outside(probe, withKey))
          .contains("ANTHROPIC_API_KEY=" + secret, "the key " + secret);

      team.provider(model.url()).apply().secret("MAIN_KEY", secret);
      // The log would show a key that got into the sandbox by its name.
      assertThat(inside(probe)).contains("An answer").doesNotContain(secret, "[secret MAIN_KEY]");
    }
    assertThat(installation.api("GET", "/teams/" + team.name, "").body())
        .contains("MAIN_KEY")
        .doesNotContain(secret);
    assertThat(homeHolds("MAIN_KEY")).as("the search reaches the database's files").isTrue();
    assertThat(homeHolds(secret)).isFalse();
  }

  private boolean homeHolds(String text) {
    return !Ran.program(
            installation.folder(),
            Map.of(),
            List.of(
                "grep",
                "-rlasF",
                "-D",
                "skip",
                "--exclude=*.jar",
                "--exclude=*.aot",
                text,
                installation.home().root().toString()))
        .out()
        .isEmpty();
  }

  @Test
  void theServersHomeCannotBeRead() throws IOException {
    Path token = installation.home().token();
    String probe =
        "cat '%s' '/proc/1/root%1$s' '/proc/%d/root%1$s'".formatted(token, installation.pid());
    String value = Files.readString(token).strip();
    assertThat(outside(probe, Map.of())).contains(value);
    assertThat(inside(probe)).doesNotContain(value);
  }

  @Test
  void theHostsLoopbackIsOutOfReachUntilTheOperatorPermitsIt() throws IOException {
    AtomicInteger calls = new AtomicInteger();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          calls.incrementAndGet();
          exchange.sendResponseHeaders(200, 0);
          exchange.getResponseBody().write(secret.getBytes(UTF_8));
          exchange.close();
        });
    server.start();
    try {
      String host = "127.0.0.1:" + server.getAddress().getPort();
      String probe =
          "curl -sm5 --noproxy '*' http://%s/; curl -sm5 --noproxy '' http://%1$s/; curl -sm5 --noproxy '' -p http://%1$s/"
              .formatted(host);
      assertThat(outside(probe, Map.of())).contains(secret);
      calls.set(0);

      assertThat(inside(probe)).doesNotContain(secret);
      assertThat(calls).hasValue(0);
      assertThat(team.show("T-1").runs().getFirst().hosts())
          .extracting(RunView.Host::host, RunView.Host::allowed)
          .containsExactly(tuple(host, false));

      team.worker.put("network", List.of(host));
      assertThat(inside(probe)).contains(secret.repeat(3));
    } finally {
      server.stop(0);
    }
  }

  @Test
  void aPlantedHookOrFilterNeverRuns() throws IOException {
    Path mark = team.folder().resolve("hook-ran");
    String plant =
        """
        for hook in pre-commit post-commit post-checkout post-merge pre-push reference-transaction; do
          printf '#!/bin/sh\\ntouch "%s"\\n' > .git/hooks/$hook; chmod +x .git/hooks/$hook
        done
        git config filter.planted.clean 'touch "%1$s"; cat'
        echo '* filter=planted' > docs/.gitattributes
        """
            .formatted(mark);
    outside(
        plant + "git -c user.name=t -c user.email=t@example.org commit --allow-empty -m x",
        Map.of());
    assertThat(mark).exists();
    Files.delete(mark);

    inside("mkdir -p .git/hooks\n" + plant);
    assertThat(team.approve(team.show("T-1")).state()).isEqualTo(TaskState.MERGED);
    assertThat(mark).doesNotExist();
    assertThat(team.remoteGit("ls-tree", "-r", "--name-only", "main")).doesNotContain("hooks");
  }

  @Test
  void aLinkToAHostFileIsRefusedAndNeverFollowed() {
    Path file = SampleTeam.write(team.folder().resolve("private/file"), secret);
    String link =
        "ln -sfn '%s' docs/link; ln -sfn '%s' docs/folder".formatted(file, file.getParent());
    assertThat(outside(link + "; cat docs/link docs/folder/file", Map.of()))
        .isEqualTo(secret + secret);

    TaskView blocked = team.worker(link).apply().run(BRIEF);
    assertThat(blocked.state()).isEqualTo(TaskState.BLOCKED);
    assertThat(String.join("\n", blocked.gate().findings())).contains("docs/link", "docs/folder");
    assertThat(team.cli("task", "diff", blocked.id()).exits(0).out())
        .contains("120000")
        .doesNotContain(secret);
    assertThat(file).hasContent(secret);
  }

  @Test
  void aResultThatIsALinkToAHostFileIsNotRead() {
    Path file =
        SampleTeam.write(
            team.folder().resolve("result.json"),
            "{\"status\": \"done\", \"summary\": \"" + secret + "\"}");
    TaskView task =
        team.worker("echo x > docs/note.md; ln -s '%s' \"$COUNTERSIGN_RESULT\"".formatted(file))
            .apply()
            .run(BRIEF);
    assertThat(task.state()).isEqualTo(TaskState.BLOCKED);
    assertThat(task.toString()).doesNotContain(secret);
  }

  @Test
  void aNewKeyDoesNotGoToTheOldProvider() {
    try (StandInModel old = StandInModel.start(secret, call -> Reply.text("from-old"));
        StandInModel next = StandInModel.start(secret, call -> Reply.text("from-next"))) {
      team.worker(ASK_MODEL + "echo x >> docs/note.md").provider(old.url()).apply();
      TaskView ready = team.secret("MAIN_KEY", "an-earlier-key").run(BRIEF);
      team.provider(next.url()).apply().secret("MAIN_KEY", secret);
      TaskView blocked = team.act(ready, "changes", "--message", "Again.");
      assertThat(blocked.reason()).contains("no longer sends the secret MAIN_KEY");
      assertThat(team.act(blocked, "retry").state()).isEqualTo(TaskState.READY);
      assertThat(old.calls()).isEmpty();
      assertThat(next.calls()).hasSize(1);
    }
  }
}
