package org.countersign.app.harness;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.task.Tasks;
import org.countersign.app.task.TestTeam;
import org.countersign.app.team.SecretChanges;
import org.countersign.app.team.TeamChanges;
import org.countersign.cli.standin.Call;
import org.countersign.cli.standin.Reply;
import org.countersign.cli.standin.StandInModel;
import org.countersign.core.Json;
import org.countersign.core.task.LogPage;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.countersign.core.team.Harness;

/** A team whose bots run the real CLIs against two scripted providers, one for each API. */
final class CliTeam implements AutoCloseable {
  static final String KEY = "dummy-key-4711";

  final TestTeam team;
  final Map<String, Object> worker =
      new HashMap<>(Map.of("name", "coder", "role", "worker", "tier", "strong"));
  List<Map<String, ?>> connectors = List.of();
  volatile Function<Call, Reply> anthropic = call -> script(Harness.CLAUDE, call);
  volatile Function<Call, Reply> openAi = call -> script(Harness.CODEX, call);
  final StandInModel claude = StandInModel.start(KEY, call -> anthropic.apply(call));
  final StandInModel codex = StandInModel.start(KEY, call -> openAi.apply(call));

  CliTeam(Path folder) {
    team = new TestTeam(folder);
  }

  /** Makes the pinned release that of the tests' server. */
  static void install(Harness harness) throws IOException {
    RealParts.requireSandbox(TestDatabase.home());
    Path installed = RealParts.installed(harness);
    Path link =
        Files.createDirectories(TestDatabase.home().harnesses()).resolve(installed.getFileName());
    if (!Files.exists(link)) {
      Files.createSymbolicLink(link, installed);
    }
  }

  static Reply shell(Harness harness, String command) {
    return harness == Harness.CLAUDE
        ? Reply.tool("Bash", Map.of("command", command))
        : Reply.tool("exec_command", Map.of("cmd", command));
  }

  private static Reply script(Harness harness, Call call) {
    return call.toolResults() == 0
        ? shell(harness, "echo %s >> docs/note.md".formatted(harness.word()))
        : Reply.text("Noted.");
  }

  StandInModel model(Harness harness) {
    return harness == Harness.CLAUDE ? claude : codex;
  }

  void answer(Harness harness, Function<Call, Reply> script) {
    if (harness == Harness.CLAUDE) {
      anthropic = script;
    } else {
      openAi = script;
    }
  }

  /** The providers are named after the harness that speaks to each. */
  void apply(Harness harness) {
    worker.putAll(Map.of("harness", harness, "provider", harness));
    Map<String, ?> file =
        Map.of(
            "name",
            team.name,
            "connectors",
            connectors,
            "repositories",
            List.of(team.repository),
            "providers",
            List.of(
                provider(Harness.CLAUDE, "anthropic", "claude-sonnet-5-6"),
                provider(Harness.CODEX, "openai", "gpt-5.5")),
            "bots",
            List.of(
                worker,
                Map.of(
                    "name",
                    "checker",
                    "role",
                    "review",
                    "harness",
                    "command",
                    "command",
                    List.of("sh", "-c", team.reviewer))));
    get(TeamChanges.class).apply(team.first, Json.write(file), "team.yaml", null, false);
    get(SecretChanges.class).set(team.first, team.name, "KEY", KEY);
  }

  private Map<String, ?> provider(Harness harness, String api, String strong) {
    return Map.of(
        "name",
        harness,
        "api",
        api,
        "base_url",
        model(harness).url().toString(),
        "key_secret",
        "KEY",
        "tiers",
        Map.of("strong", strong));
  }

  String log(String task) {
    return get(Tasks.class).logs(team.first, team.name, task, 0).chunks().stream()
        .map(LogPage.Chunk::text)
        .collect(joining());
  }

  TaskView drainTo(TaskState state, String id) {
    TaskView task = team.drain(id);
    assertThat(task.state()).as(task.reason() + "\n" + log(id)).isEqualTo(state);
    return task;
  }

  @Override
  public void close() {
    claude.close();
    codex.close();
  }
}
