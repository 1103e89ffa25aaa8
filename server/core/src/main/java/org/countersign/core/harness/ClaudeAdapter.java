package org.countersign.core.harness;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.countersign.core.Refusal;
import org.countersign.core.sandbox.SandboxPaths;
import org.countersign.core.team.Api;
import org.countersign.core.team.ExtraArguments;
import org.countersign.core.team.Harness;
import org.countersign.core.team.Role;

/** Runs Claude Code without a terminal. The sandbox is the boundary, so its tools do not ask. */
final class ClaudeAdapter implements HarnessAdapter {
  private static final int DEFAULT_TURNS = 200;

  /** Without these, the repository's hooks, MCP servers, settings and instructions would load. */
  private static final List<String> NOTHING_FROM_THE_REPOSITORY =
      List.of("--setting-sources", "", "--strict-mcp-config", "--disable-slash-commands");

  private static final String WITH_CONVERSATION =
      "rm -rf \"$CLAUDE_CONFIG_DIR\" && mkdir \"$CLAUDE_CONFIG_DIR\" && ln -s "
          + SandboxPaths.CONVERSATION
          + " \"$CLAUDE_CONFIG_DIR/projects\" && exec \"$@\"";

  private static final Map<String, String> SETTINGS =
      Map.of(
          "BASH_DEFAULT_TIMEOUT_MS", "600000",
          "CLAUDE_CONFIG_DIR", SandboxPaths.HOME + "/.claude",
          "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1",
          "CLAUDE_CODE_MAX_OUTPUT_TOKENS", "32000",
          "CLAUDE_CODE_MAX_RETRIES", "2",
          "DISABLE_AUTOUPDATER", "1");

  /** The first request has all their tools, and a call that waits for a person is waited for. */
  private static final Map<String, String> WITH_SERVERS =
      Map.of(
          "ENABLE_TOOL_SEARCH",
          "false",
          "MCP_CONNECTION_NONBLOCKING",
          "false",
          "MCP_TIMEOUT",
          Long.toString(Toolset.START.toMillis()),
          "MCP_TOOL_TIMEOUT",
          Long.toString(Toolset.PATIENCE.toMillis()),
          "CLAUDE_CODE_MCP_TOOL_IDLE_TIMEOUT",
          Long.toString(Toolset.PATIENCE.toMillis()),
          "CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS",
          "0");

  @Override
  public Launch launch(Assignment assignment) {
    if (assignment.api() != Api.ANTHROPIC) {
      throw Refusal.badInput(
          "harness-needs-provider",
          "The claude harness needs a provider with api: anthropic.",
          "Give the bot such a provider in the team file.");
    }
    Map<String, String> environment = BotEnvironment.of(assignment);
    environment.putAll(SETTINGS);
    if (!assignment.tools().servers().isEmpty()) {
      environment.putAll(WITH_SERVERS);
    }
    if (!assignment.options().backgroundTasks()) {
      environment.put("CLAUDE_CODE_DISABLE_BACKGROUND_TASKS", "1");
    }
    return new Launch(command(assignment), environment, true);
  }

  private static List<String> command(Assignment assignment) {
    Options options = assignment.options();
    List<String> command = new ArrayList<>();
    if (options.conversation() != Options.Conversation.DISCARDED) {
      command.addAll(List.of("/bin/sh", "-c", WITH_CONVERSATION, "claude"));
    }
    command.add(SandboxPaths.HARNESS + "/" + Harnesses.CLAUDE_PROGRAM);
    command.addAll(List.of("-p", "--output-format", "stream-json", "--verbose"));
    switch (options.conversation()) {
      case DISCARDED -> command.add("--no-session-persistence");
      case KEPT -> {}
      case RESUMED -> command.add("--continue");
    }
    if (options.effort() != null) {
      command.add("--effort=" + options.effort().word());
    }
    command.addAll(NOTHING_FROM_THE_REPOSITORY);
    if (assignment.model() != null) {
      // One word, so that a model's name can never be read as a flag.
      command.add("--model=" + assignment.model());
    }
    command.add("--max-turns=" + Objects.requireNonNullElse(assignment.turns(), DEFAULT_TURNS));
    command.addAll(tools(assignment));
    // A lead answers a person, who reads along.
    command.addAll(
        assignment.role() == Role.LEAD
            ? List.of("--include-partial-messages")
            : List.of("--json-schema", ResultSchemas.of(assignment).toString()));
    // Last, so that a flag which lacks its value cannot swallow one of ours.
    command.addAll(ExtraArguments.checked(Harness.CLAUDE, options.arguments()));
    return command;
  }

  private static List<String> tools(Assignment assignment) {
    Toolset toolset = assignment.tools();
    List<String> tools = new ArrayList<>();
    if (toolset.builtIn()) {
      tools.add(assignment.role().judges() ? "Bash,Read" : "Bash,Read,Edit,Write");
    }
    if (assignment.webSearch()) {
      tools.add("WebSearch");
    }
    List<String> words =
        new ArrayList<>(
            List.of("--permission-mode", "acceptEdits", "--tools", String.join(",", tools)));
    toolset.servers().forEach(server -> tools.add("mcp__" + server.name()));
    words.addAll(List.of("--allowedTools", String.join(",", tools)));
    if (!toolset.servers().isEmpty()) {
      words.addAll(List.of("--mcp-config", toolset.json()));
    }
    return words;
  }

  @Override
  public Transcript transcript() {
    return new ClaudeTranscript();
  }
}
