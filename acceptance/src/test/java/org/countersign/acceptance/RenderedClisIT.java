package org.countersign.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.countersign.app.harness.RealParts;
import org.countersign.cli.Main;
import org.countersign.cli.standin.Call;
import org.countersign.cli.standin.Reply;
import org.countersign.cli.standin.StandInModel;
import org.countersign.core.team.Harness;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real CLIs start in a repository into which the pack was rendered, as a person's would. */
@Slow
class RenderedClisIT {
  private static final String KEY = "dummy-provider-key";
  private static final String RULE = "Name each invoice after its month.";
  private static final String OWN = "The tests live beside the code.";
  private static final String HIDDEN = "the-hidden-words";
  private static final String TEAM =
      """
      name: shop
      rules: [%s]
      denied_commands: [git push]
      repositories: [{name: app, url: "https://git.example.org/app.git", gate: ./test.sh}]
      bots:
        - {name: coder, role: worker, harness: command, command: [work]}
        - {name: checker, role: review, harness: command, command: [check]}
      """
          .formatted(RULE);

  /** Its network has the model's port and nothing else. */
  private static final String SANDBOX =
      "bwrap --unshare-all --die-with-parent --uid 1000 --gid 1000 --ro-bind /usr /usr --ro-bind-try /bin /bin --ro-bind-try /lib /lib --ro-bind-try /lib64 /lib64 --proc /proc --dev /dev --tmpfs /tmp --tmpfs /home --chdir /work/repo";

  private static final String RELAY =
      """
      socat TCP-LISTEN:8001,bind=127.0.0.1,fork UNIX-CONNECT:/work/model &
      until curl -so /dev/null http://127.0.0.1:8001; do sleep 0.1; done
      """;

  /** Inside another sandbox, its own cannot mount /proc. */
  private static final String CLAUDE =
      """
      export ANTHROPIC_BASE_URL=http://127.0.0.1:8001 ANTHROPIC_API_KEY=$KEY CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 DISABLE_AUTOUPDATER=1
      echo Begin. | /harness/claude -p --model claude-sonnet-5-6 --allowedTools Bash,Read --settings '{"sandbox": {"enableWeakerNestedSandbox": true}}' \
      """;

  /** For a model that it knows, it names its agents only once the model searches for tools. */
  private static final String CODEX =
      """
      mkdir /home/.codex
      cat > /home/.codex/config.toml <<END
      model_provider = "standin"
      sandbox_mode = "danger-full-access"
      features = {plugins = false, apps = false}
      projects."/work/repo".trust_level = "trusted"
      model_providers.standin = {name = "standin", base_url = "http://127.0.0.1:8001/v1", env_key = "KEY", wire_api = "responses"}
      END
      echo Begin. | /harness/bin/codex exec --strict-config --ephemeral -m local-model -
      """;

  @TempDir Path folder;

  @BeforeEach
  void render() {
    SampleTeam.write(folder.resolve("team.yaml"), TEAM);
    Path repo = SampleTeam.write(folder.resolve("repo/AGENTS.md"), OWN).getParent();
    SampleTeam.write(repo.resolve(".env"), HIDDEN);
    SampleTeam.write(repo.resolve("secrets/note.txt"), HIDDEN);
    SampleTeam.write(
        repo.resolve(".claude/settings.json"), "\uFEFF{\r\n\t\"env\": {\"OWN\": \"kept\"}\r\n}");
    SampleTeam.write(
        repo.resolve(".codex/config.toml"),
        "model_reasoning_effort = 'low'\r\n[tui]\r\nanimations = false");
    SampleTeam.gitIn(repo, "init", "--quiet");
    var said = new ByteArrayOutputStream();
    int exit =
        Main.run(
            List.of("pack", "render", "--team-file", "../team.yaml"),
            Map.of("HOME", folder.toString()),
            repo,
            InputStream.nullInputStream(),
            said,
            said);
    assertThat(exit).as(said.toString(UTF_8)).isZero();
  }

  @Test
  void claudeCodeLoadsTheRulesAndHoldsToTheSettings() throws Exception {
    List<Call> calls =
        run(
            Harness.CLAUDE,
            CLAUDE,
            Reply.tool("Read", Map.of("file_path", "/work/repo/.env")),
            Reply.tool("Bash", Map.of("command", "git push")),
            Reply.tool(
                "Bash",
                Map.of("command", "echo own=$OWN; grep -r hidden-w . ; touch /work/outside")));

    assertThat(calls.getFirst().prompt()).contains(OWN, RULE, "A halt is final", "./test.sh");
    assertThat(sent()).contains("countersign-coder", "countersign-checker");
    assertThat(calls.stream().skip(1).map(Call::lastToolResult))
        .satisfiesExactly(
            read -> assertThat(read).contains("denied").doesNotContain(HIDDEN),
            push -> assertThat(push).contains("denied"),
            command ->
                assertThat(command).contains("own=kept", "Read-only").doesNotContain(HIDDEN));
  }

  @Test
  void claudeCodeGivesTheReviewerItsRoleAndNoToolThatWrites() throws Exception {
    Call call = run(Harness.CLAUDE, CLAUDE + " --agent countersign-checker").getFirst();

    assertThat(call.tools())
        .contains("Read")
        .isSubsetOf("Read", "Grep", "Glob", "DeferredToolPlaceholder");
    assertThat(sent()).contains("Your role: reviewer", "It may change nothing.");
    assertThat(call.prompt()).contains(RULE);
  }

  @Test
  void codexLoadsTheRulesTheBotsAndTheSandbox() throws Exception {
    List<Call> calls =
        run(
            Harness.CODEX,
            CODEX,
            Reply.tool(
                "exec_command",
                Map.of(
                    "cmd",
                    "touch inside /work/outside; curl -s http://127.0.0.1:8001; echo curl=$?")));

    assertThat(calls.getFirst().prompt()).contains(OWN, RULE, "A halt is final", "./test.sh");
    assertThat(calls.getFirst().effort()).isEqualTo("low");
    assertThat(calls.getFirst().tools()).doesNotContain("web_search");
    assertThat(calls.getLast().lastToolResult()).contains("Read-only", "curl=7");
    assertThat(folder.resolve("repo/inside")).exists();
    assertThat(sent()).contains("countersign-coder").doesNotContain("countersign-checker");
  }

  /** The requests whole, with their system prompts and the tools' descriptions. */
  private String sent() throws IOException {
    return Files.readString(folder.resolve("sent.log"));
  }

  /** The model gives the replies in turn, and then ends. */
  private List<Call> run(Harness harness, String script, Reply... replies)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(SANDBOX.split(" ")));
    String programs = RealParts.installed(harness).toString();
    command.addAll(
        List.of(
            "--bind",
            folder.toString(),
            "/work",
            "--ro-bind",
            programs,
            "/harness",
            "sh",
            "-ec",
            RELAY + script));
    Path said = folder.resolve("said.log");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(said.toFile());
    builder.environment().clear();
    builder
        .environment()
        .putAll(Map.of("PATH", "/usr/bin:/bin", "HOME", "/home", "SHELL", "/bin/bash", "KEY", KEY));
    List<Process> started = new ArrayList<>();
    try (StandInModel model =
        StandInModel.start(
            KEY,
            call ->
                call.toolResults() < replies.length
                    ? replies[call.toolResults()]
                    : Reply.text("Done."))) {
      started.add(
          new ProcessBuilder(
                  "socat",
                  "-r",
                  "sent.log",
                  "UNIX-LISTEN:model,fork",
                  "TCP:127.0.0.1:" + model.url().getPort())
              .directory(folder.toFile())
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start());
      Process cli = builder.start();
      started.add(cli);
      assertThat(cli.waitFor(3, TimeUnit.MINUTES) && cli.exitValue() == 0)
          .as(Files.readString(said))
          .isTrue();
      return model.calls();
    } finally {
      started.forEach(Process::destroy);
    }
  }
}
