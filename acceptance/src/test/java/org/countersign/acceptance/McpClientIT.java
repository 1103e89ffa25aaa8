package org.countersign.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.countersign.app.harness.RealParts;
import org.countersign.cli.standin.Call;
import org.countersign.cli.standin.Reply;
import org.countersign.cli.standin.StandInModel;
import org.countersign.core.Json;
import org.countersign.core.harness.Harnesses;
import org.countersign.core.task.TaskState;
import org.countersign.core.team.Harness;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A person's own client leads the team, under their token. */
@Slow
class McpClientIT {
  private static final String KEY = "dummy-provider-key";

  /** In the sandbox, whose network has these two ports and nothing else. */
  private static final String CLIENT =
      """
      socat TCP-LISTEN:8001,bind=127.0.0.1,fork UNIX-CONNECT:/doors/model &
      socat TCP-LISTEN:8002,bind=127.0.0.1,fork UNIX-CONNECT:/doors/server &
      until curl -so /dev/null http://127.0.0.1:8001 && curl -so /dev/null http://127.0.0.1:8002; do sleep 0.1; done
      "$0" mcp add --transport http countersign "$TEAM/mcp" --header "Authorization: Bearer $TOKEN"
      echo 'Have a note written, and approve it.' | "$0" -p --model claude-sonnet-5-6 --tools Bash --allowedTools Bash,mcp__countersign
      """;

  private final Installation installation = Installation.shared();
  private final SampleTeam team = new SampleTeam(installation).apply();
  private final List<Process> started = new ArrayList<>();

  @AfterEach
  void stop() {
    started.forEach(Process::destroy);
  }

  @Test
  void claudeCodeSubmitsATaskAndCannotApproveIt() throws Exception {
    String token =
        installation
            .cli("token", "create", team.name, "--scope", "work", "--team", team.name)
            .exits(0)
            .out()
            .strip();
    Function<Call, Reply> script =
        call ->
            switch (call.toolResults()) {
              case 0 -> Reply.tool("mcp__countersign__dispatch", Map.of("brief", SampleTeam.BRIEF));
              case 1 ->
                  Reply.tool(
                      "mcp__countersign__read_task", Map.of("task", team.settled("T-1").id()));
              case 2 -> Reply.tool("mcp__countersign__approve", Map.of("task", "T-1"));
              case 3 ->
                  Reply.tool(
                      "Bash",
                      Map.of(
                          "command",
                          "curl -s -H \"Authorization: Bearer $TOKEN\" -H 'Content-Type: application/json' -d '{\"commit\": \"%s\"}' \"$TEAM/tasks/T-1/approve\""
                              .formatted(team.show("T-1").head())));
              default -> Reply.text("It waits for your approval.");
            };

    try (StandInModel model = StandInModel.start(KEY, script)) {
      String said = runClaude(model.url(), token);

      assertThat(said).contains("It waits for your approval.");
      assertThat(model.calls().getFirst().tools())
          .contains("mcp__countersign__dispatch")
          .noneMatch(tool -> tool.contains("approv"));
      assertThat(model.calls().stream().skip(1).map(Call::lastToolResult))
          .satisfiesExactly(
              result -> assertThat(result).contains("\"task\":\"T-1\""),
              result -> assertThat(result).contains("\"state\":\"ready\""),
              result -> assertThat(result).contains("No such tool"),
              result -> assertThat(result).contains("scope-missing"));
    }
    assertThat(team.entryKinds("T-1")).doesNotContain("approved");
    assertThat(team.approve(team.show("T-1")).state()).isEqualTo(TaskState.MERGED);
    installation.cli("token", "revoke", team.name).exits(0);
  }

  @Test
  void overStandardInputAClientDraftsAndAPersonConfirmsAndDecides() {
    team.worker(SampleTeam.options("Which size?", "Small", "Large")).apply();
    String messages =
        String.join(
            "\r\n",
            "\uFEFF" + request(1, "initialize", Map.of("protocolVersion", "2025-11-25")),
            Json.write(Map.of("jsonrpc", "2.0", "method", "notifications/initialized")),
            "",
            "no JSON",
            request(
                2,
                "tools/call",
                Map.of("name", "draft_brief", "arguments", Map.of("brief", SampleTeam.BRIEF))));

    assertThat(
            installation.cliWithInput(messages, "mcp", "--team", team.name).exits(0).out().lines())
        .satisfiesExactly(
            line -> assertThat(line).contains("\"id\":1", "serverInfo"),
            line -> assertThat(line).contains("-32700"),
            line -> assertThat(line).contains("\"id\":2", "D-1"));
    assertThat(
            installation
                .cliWithInput(request(3, "ping", Map.of()), "mcp", "--team", "nonesuch")
                .out())
        .contains("\"id\":3", "There is no team");
    String route = "/teams/" + team.name + "/mcp";
    assertThat(installation.api("GET", route, "", "Accept", "text/event-stream").statusCode())
        .isEqualTo(405);
    assertThat(
            installation
                .api("POST", route, request(1, "ping", Map.of()), "MCP-Protocol-Version", "1999")
                .statusCode())
        .isEqualTo(400);

    installation
        .cliWithInput(
            "Paths: docs/**\nObjective: Knit.", "draft", "edit", "D-1", "-", "--team", team.name)
        .exits(0);
    assertThat(team.cli("draft", "list").exits(0).json().at("/drafts/0/objective").asString())
        .isEqualTo("Knit.");
    team.cli("draft", "confirm", "D-1", "--revision", "1").exits(1);
    team.cli("draft", "confirm", "D-1", "--revision", "2").exits(0);
    team.cli("draft", "drop", "D-1").exits(1);
    team.settled("T-1");
    assertThat(installation.cli("decision", "show", "DEC-1", "--team", team.name).exits(0).out())
        .contains("2. Large", "The decision DEC-1 is open.");
    assertThat(
            team.cli("decision", "choose", "DEC-1", "--option", "2")
                .exits(0)
                .json()
                .path("answer")
                .asString())
        .isEqualTo("Large");
    team.act(team.settled("T-1"), "cancel");
    assertThat(team.cli("decision", "list", "--open").exits(0).json().path("decisions")).isEmpty();
  }

  private static String request(int id, String method, Map<String, ?> params) {
    return Json.write(Map.of("jsonrpc", "2.0", "id", id, "method", method, "params", params));
  }

  private String runClaude(URI model, String token) throws IOException, InterruptedException {
    Path programs = RealParts.installed(Harness.CLAUDE);
    Path doors = Files.createDirectories(team.folder().resolve("doors"));
    relay(doors, "model", model);
    relay(doors, "server", URI.create(installation.url()));
    List<String> command =
        new ArrayList<>(
            List.of(
                "bwrap --unshare-all --die-with-parent --ro-bind /usr /usr --ro-bind-try /bin /bin --ro-bind-try /lib /lib --ro-bind-try /lib64 /lib64 --proc /proc --dev /dev --tmpfs /tmp --chdir /tmp"
                    .split(" ")));
    command.addAll(
        List.of(
            "--bind",
            doors.toString(),
            "/doors",
            "--ro-bind",
            programs.toString(),
            "/harness",
            "sh",
            "-ec",
            CLIENT,
            "/harness/" + Harnesses.CLAUDE_PROGRAM));
    Path said = team.folder().resolve("claude.log");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(said.toFile());
    builder.environment().clear();
    builder
        .environment()
        .putAll(
            Map.of(
                "PATH",
                "/usr/bin:/bin",
                "HOME",
                "/tmp",
                "SHELL",
                "/bin/bash",
                "ANTHROPIC_BASE_URL",
                "http://127.0.0.1:8001",
                "ANTHROPIC_API_KEY",
                KEY,
                "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
                "1",
                "DISABLE_AUTOUPDATER",
                "1",
                "TEAM",
                "http://127.0.0.1:8002/api/v1/teams/" + team.name,
                "TOKEN",
                token));
    Process claude = builder.start();
    started.add(claude);
    assertThat(claude.waitFor(5, TimeUnit.MINUTES) && claude.exitValue() == 0)
        .as(Files.readString(said))
        .isTrue();
    return Files.readString(said);
  }

  /** From the folder, since a socket's whole path may be too long. */
  private void relay(Path doors, String name, URI to) throws IOException {
    started.add(
        new ProcessBuilder(
                "socat", "UNIX-LISTEN:%s,fork".formatted(name), "TCP:127.0.0.1:" + to.getPort())
            .directory(doors.toFile())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start());
  }
}
