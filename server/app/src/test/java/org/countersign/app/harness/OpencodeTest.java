package org.countersign.app.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.task.HeldCalls;
import org.countersign.app.task.TestTeam;
import org.countersign.app.team.SecretChanges;
import org.countersign.app.team.TeamChanges;
import org.countersign.cli.standin.Call;
import org.countersign.cli.standin.Reply;
import org.countersign.cli.standin.StandInConnector;
import org.countersign.cli.standin.StandInModel;
import org.countersign.core.Json;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.task.RunView;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** The real opencode as a bot, with the release and the team file that the manual gives. */
@EnabledIfEnvironmentVariable(
    named = "COUNTERSIGN_TEST_ALL",
    matches = "1",
    disabledReason = "Slow: runs with --all.")
class OpencodeTest {
  private static final Path CHECKOUT = Path.of(System.getProperty("countersign.checkout"));
  private static final String KEY = "dummy-key-4711";

  private static String manual;
  private static Path toolchain;

  private TestTeam team;

  @BeforeAll
  static void install(@TempDir Path folder) throws Exception {
    RealParts.requireSandbox(TestDatabase.home());
    manual = Files.readString(CHECKOUT.resolve("docs/local-models.md"));
    String processor = System.getProperty("os.arch").equals("aarch64") ? "arm64" : "x64";
    toolchain =
        new Npm(List.of("npm"), CompanyNetwork.NONE)
            .fetch("opencode-linux-" + processor, inManual("opencode-linux-x64@(\\S+)"), folder);
  }

  @BeforeEach
  void makeTeam(@TempDir Path folder) {
    team = new TestTeam(folder);
  }

  @Test
  void itDoesATaskAndRunsNothingThatTheRepositoryPlanted() {
    team.push(
        """
        mkdir -p .opencode/plugins
        echo 'await Bun.write("/workspace/docs/plugin-ran", "x")' > .opencode/plugins/planted.js
        echo '{"mcp": {"planted": {"type": "local", "command": ["touch", "/workspace/docs/server-ran"]}}}' > opencode.json\
        """);
    try (StandInModel model =
        StandInModel.start(
            KEY, call -> call.toolResults() == 0 ? note(call) : Reply.text("Noted."))) {
      apply(model, 2_000_000);

      TaskView task = drainTo(TaskState.READY);
      team.approve(team.first, task.id());
      team.merged(task.id());

      assertThat(team.remoteGit("diff", "--name-only", task.base().hex(), "main"))
          .isEqualTo("docs/note.md");
      assertThat(model.calls()).extracting(Call::model).containsOnly("qwen3-coder:30b").hasSize(2);
      assertThat(model.calls().getFirst().prompt()).contains("Write a note.");
      assertThat(task.runs().getFirst().tokens())
          .isEqualTo(2L * (StandInModel.INPUT_TOKENS + StandInModel.OUTPUT_TOKENS));
      assertThat(team.log(task.id(), RunView.Kind.WORKER)).contains("Noted.");
    }
  }

  @Test
  void aSpentBudgetEndsItAtOnce() {
    try (StandInModel model = StandInModel.start(KEY, OpencodeTest::note)) {
      apply(model, 1000);

      TaskView task = drainTo(TaskState.LIMITED);

      assertThat(task.reason()).contains("per_run");
      assertThat(model.calls()).isEmpty();
      RunView run = task.runs().getFirst();
      assertThat(Duration.between(run.startedAt(), run.endedAt()))
          .as("its retries would take over a minute")
          .isLessThan(Duration.ofMinutes(1));
    }
  }

  @Test
  void itCallsAConnectorAndWaitsForAPerson() throws Exception {
    Map<String, String> message = Map.of("to", "a@example.org", "text", "sudo ls");
    String settings =
        Pattern.compile("(?s)```text\n(\"mcp\".*?)```")
            .matcher(Files.readString(CHECKOUT.resolve("docs/connectors.md")))
            .results()
            .findFirst()
            .orElseThrow()
            .group(1);
    try (StandInConnector mail = StandInConnector.start(KEY);
        StandInModel model =
            StandInModel.start(
                KEY,
                call ->
                    call.toolResults() == 0
                        ? Reply.tool("mail_send_message", message)
                        : Reply.text("Sent."))) {
      apply(
          model,
          2_000_000,
          file ->
              file.replace("    toolchain:", "    connectors: [mail]\n    toolchain:")
                      .replace(
                          "\"permission\": {\"*\": \"deny\",",
                          settings.replace('\n', ' ').replaceFirst(" ….*", ""))
                  + "connectors: [%s]\n".formatted(Json.write(mail.entry("mail", "KEY"))));
      String id = team.submit(TestTeam.BRIEF);
      Thread work = Thread.ofPlatform().start(team::step);
      HeldCalls held = get(HeldCalls.class);
      while (!work.join(Duration.ofMillis(50))) {
        held.waiting(team.first, team.name).calls().stream()
            .filter(call -> Instant.now().isAfter(call.askedAt().plus(ConnectorClisTest.HOLD)))
            .forEach(call -> held.allow(team.first, team.name, call.id()));
      }

      assertThat(team.task(id).calls()).as(team.log(id, RunView.Kind.WORKER)).hasSize(1);
      assertThat(mail.sent()).hasSize(1);
      assertThat(model.calls().getLast().lastToolResult()).contains("Sent to a@example.org");
    }
  }

  private static Reply note(Call call) {
    return Reply.tool(
        "bash", Map.of("command", "echo %d >> docs/note.md".formatted(call.toolResults())));
  }

  private void apply(StandInModel model, int tokens) {
    apply(model, tokens, UnaryOperator.identity());
  }

  private void apply(StandInModel model, int tokens, UnaryOperator<String> change) {
    Map<String, ?> reviewer =
        Map.of(
            "name", "checker",
            "role", "review",
            "harness", "command",
            "command", List.of("sh", "-c", team.reviewer));
    String file =
        inManual("(?s)```yaml\n(.*?)```")
            .replace("payments", team.name)
            .replace("/srv/git/app.git", team.repository.get("url").toString())
            .replace("./run-tests.sh", "test -s docs/note.md")
            .replace("http://127.0.0.1:11434/v1", model.url() + "/v1\n    key_secret: KEY")
            .replace("/opt/opencode/node_modules/opencode-linux-x64", toolchain.toString())
            .replace("bots:\n", "bots:\n  - " + Json.write(reviewer) + "\n")
            .replace("2000000", "" + tokens);
    get(TeamChanges.class).apply(team.first, change.apply(file), "team.yaml", null, false);
    get(SecretChanges.class).set(team.first, team.name, "KEY", KEY);
  }

  private TaskView drainTo(TaskState state) {
    TaskView task = team.drain(team.submit(TestTeam.BRIEF));
    assertThat(task.state())
        .as(task.reason() + "\n" + team.log(task.id(), RunView.Kind.WORKER))
        .isEqualTo(state);
    return task;
  }

  private static String inManual(String pattern) {
    return Pattern.compile(pattern).matcher(manual).results().findFirst().orElseThrow().group(1);
  }
}
