package org.countersign.app.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.countersign.app.task.HeldCalls;
import org.countersign.app.task.TestTeam;
import org.countersign.cli.standin.Call;
import org.countersign.cli.standin.Reply;
import org.countersign.cli.standin.StandInConnector;
import org.countersign.core.guard.CallView;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.countersign.core.team.Harness;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The real CLIs, each with a remote connector and one in the sandbox. With
 * COUNTERSIGN_HOLD_SECONDS, the person takes that long to allow the message.
 */
@EnabledIfEnvironmentVariable(
    named = "COUNTERSIGN_TEST_ALL",
    matches = "1",
    disabledReason = "Slow: runs with --all.")
class ConnectorClisTest {
  /** At least long enough for the answer to become a stream. */
  static final Duration HOLD =
      Duration.ofSeconds(
          Long.parseLong(System.getenv().getOrDefault("COUNTERSIGN_HOLD_SECONDS", "1")));

  /** As an argument of any other tool, the guard would ask about it. */
  private static final String TEXT = "sudo ls";

  private static final String PAD =
      """
      while read -r line; do
        id=$(printf %s "$line" | sed -n 's/.*"id":\\("[^"]*"\\|[0-9]*\\).*/\\1/p')
        case $line in
          *'"initialize"'*) answer='"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"pad","version":"1"}}';;
          *tools/list*) answer='"result":{"tools":[{"name":"jot-down","inputSchema":{"type":"object"}},{"name":"tear","inputSchema":{"type":"object"}}]}';;
          *tools/call*) echo called >> /workspace/docs/note.md; answer='"result":{"content":[{"type":"text","text":"Jotted."}]}';;
          *) answer='"error":{"code":-32601,"message":"No."}';;
        esac
        [ -z "$id" ] || echo '{"jsonrpc":"2.0","id":'"$id,$answer}"
      done
      """;

  @ParameterizedTest
  @EnumSource(names = {"CLAUDE", "CODEX"})
  void eachCallThatActsAsksOnceAndIsWaitedFor(Harness harness, @TempDir Path folder)
      throws Exception {
    CliTeam.install(harness);
    try (CliTeam clis = new CliTeam(folder);
        StandInConnector mail = StandInConnector.start(CliTeam.KEY)) {
      clis.connectors =
          List.of(
              mail.entry("the-mail", "KEY"),
              Map.of(
                  "name",
                  "pad",
                  "command",
                  List.of("sh", "-c", PAD),
                  "reads",
                  List.of("jot-down")));
      clis.worker.put("connectors", List.of("the-mail", "pad"));
      clis.answer(harness, call -> script(harness, call));
      clis.apply(harness);
      TestTeam team = clis.team;
      String id = team.submit(TestTeam.BRIEF);
      Thread work = Thread.ofPlatform().start(team::step);
      HeldCalls held = get(HeldCalls.class);
      while (!work.join(Duration.ofMillis(50))) {
        for (CallView call : held.waiting(team.first, team.name).calls()) {
          if (call.call().tool().endsWith("tear")) {
            held.deny(team.first, team.name, call.id());
          } else if (Instant.now().isAfter(call.askedAt().plus(HOLD))) {
            held.allow(team.first, team.name, call.id());
          }
        }
      }

      TaskView task = clis.drainTo(TaskState.READY, id);
      assertThat(task.calls())
          .as(clis.log(id))
          .extracting(call -> call.rules() + " " + call.state())
          .containsExactly("[TOOL_ACTS] ALLOWED", "[TOOL_ACTS] DENIED");
      assertThat(clis.log(id)).contains("> mcp__the-mail__send_message", "Sent to a@example.org");
      assertThat(mail.sent())
          .extracting(sent -> sent.path("text").asString())
          .containsExactly(TEXT);
      assertThat(
              clis.model(harness).calls().stream()
                  .map(Call::lastToolResult)
                  .collect(Collectors.joining()))
          .containsSubsequence(
              "orders@example.org", "Sent to a@example.org", "Jotted.", "tool-acts");
    }
  }

  private static Reply script(Harness harness, Call call) {
    return switch (call.toolResults()) {
      case 0 -> tool(harness, "the-mail", StandInConnector.READS, Map.of("name", "orders"));
      case 1 ->
          tool(
              harness,
              "the-mail",
              StandInConnector.SENDS,
              Map.of("to", "a@example.org", "text", TEXT));
      case 2 -> tool(harness, "pad", "jot-down", Map.of());
      case 3 -> tool(harness, "pad", "tear", Map.of());
      default -> Reply.text("Noted.");
    };
  }

  private static Reply tool(Harness harness, String connector, String tool, Map<String, ?> input) {
    return Reply.tool(
        harness == Harness.CLAUDE
            ? "mcp__%s__%s".formatted(connector, tool)
            : "mcp__%s.%s".formatted(connector, tool).replace('-', '_'),
        input);
  }
}
