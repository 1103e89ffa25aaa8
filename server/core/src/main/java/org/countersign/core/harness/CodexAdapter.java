package org.countersign.core.harness;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.sandbox.SandboxPaths;
import org.countersign.core.team.Api;
import org.countersign.core.team.ExtraArguments;
import org.countersign.core.team.Harness;
import org.countersign.core.team.Role;

/** Runs Codex without a terminal. Its own sandbox cannot nest in ours, which is the boundary. */
final class CodexAdapter implements HarnessAdapter {
  private static final String HOME = SandboxPaths.HOME + "/.codex";
  private static final String SCHEMA = HOME + "/result.schema.json";

  /**
   * Codex takes its settings and the schema only from files. A setup's snapshot may have left
   * others there.
   */
  private static final String WITH_FILES =
      "rm -rf \"$CODEX_HOME\" && mkdir \"$CODEX_HOME\" && printf %s \"$1\" > \"$CODEX_HOME/config.toml\" && printf %s \"$2\" > "
          + SCHEMA
          + " && { [ ! -d "
          + SandboxPaths.CONVERSATION
          + " ] || ln -s "
          + SandboxPaths.CONVERSATION
          + " \"$CODEX_HOME/sessions\"; } && shift 2 && exec \"$@\"";

  /**
   * The built-in provider would try a WebSocket first. An untrusted project loads none of its own
   * settings. With retries of a stream, it would sit out a rate limit of any length.
   */
  private static final String CONFIG =
      """
      model_provider = "gateway"
      approval_policy = "never"
      check_for_update_on_startup = false
      project_doc_max_bytes = 0
      analytics.enabled = false
      feedback.enabled = false
      agents.enabled = false
      skills.include_instructions = false
      features = {plugins = false, apps = false, hooks = false, unbounded_connection_retries = false}
      projects."%s".trust_level = "untrusted"
      model_providers.gateway = {name = "gateway", base_url = "%s/v1", env_key = "OPENAI_API_KEY", wire_api = "responses", request_max_retries = 2, stream_max_retries = 0}
      """
          .formatted(SandboxPaths.WORKSPACE, SandboxPaths.GATEWAY_URL);

  /** No setting takes apply_patch away. */
  private static final List<String> WITHOUT_OWN_TOOLS =
      Stream.of("shell_tool", "view_image", "goals", "sleep_tool")
          .map("--config=features.%s=false"::formatted)
          .toList();

  @Override
  public Launch launch(Assignment assignment) {
    if (assignment.api() != Api.OPENAI) {
      throw Refusal.badInput(
          "harness-needs-provider",
          "The codex harness needs a provider with api: openai.",
          "Give the bot such a provider in the team file.");
    }
    List<String> command =
        new ArrayList<>(
            List.of(
                "/bin/sh",
                "-c",
                WITH_FILES,
                "codex",
                CONFIG + servers(assignment.tools()),
                ResultSchemas.strict(assignment).toString()));
    command.add(SandboxPaths.HARNESS + "/" + Harnesses.CODEX_PROGRAM);
    command.addAll(
        List.of("exec", "--json", "--strict-config", "--ignore-rules", "--skip-git-repo-check"));

    command.add("--sandbox=danger-full-access");
    if (assignment.role() != Role.LEAD) {
      command.add("--output-schema=" + SCHEMA);
    }
    command.add("--config=web_search=" + (assignment.webSearch() ? "live" : "disabled"));
    if (!assignment.tools().builtIn()) {
      command.addAll(WITHOUT_OWN_TOOLS);
    }
    if (assignment.model() != null) {
      // One word, so that a model's name can never be read as a flag.
      command.add("--model=" + assignment.model());
    }
    Options options = assignment.options();
    if (options.effort() != null) {
      command.add("--config=model_reasoning_effort=" + options.effort().word());
    }
    if (options.conversation() == Options.Conversation.DISCARDED) {
      command.add("--ephemeral");
    }
    // After ours, so that a flag which lacks its value cannot swallow one of those.
    command.addAll(ExtraArguments.checked(Harness.CODEX, options.arguments()));
    if (options.conversation() == Options.Conversation.RESUMED) {
      command.addAll(List.of("resume", "--last"));
    }
    command.add("-");
    Map<String, String> environment = BotEnvironment.of(assignment);
    environment.put("CODEX_HOME", HOME);
    return new Launch(command, environment, true);
  }

  /** JSON's strings and lists are TOML's too. The gateway asks a person, so Codex need not. */
  private static String servers(Toolset tools) {
    StringBuilder lines = new StringBuilder();
    for (McpServer server : tools.servers()) {
      String where =
          switch (server) {
            case McpServer.AtGateway served -> "url = " + Json.write(served.url());
            case McpServer.InSandbox(var _, var command) ->
                "command = %s, args = %s"
                    .formatted(
                        Json.write(command.getFirst()),
                        Json.write(command.subList(1, command.size())));
          };
      lines.append(
          "mcp_servers.%s = {%s, required = true, default_tools_approval_mode = \"approve\", startup_timeout_sec = %d, tool_timeout_sec = %d}\n"
              .formatted(
                  server.name(), where, Toolset.START.toSeconds(), Toolset.PATIENCE.toSeconds()));
    }
    return lines.toString();
  }

  @Override
  public Transcript transcript() {
    return new CodexTranscript();
  }
}
