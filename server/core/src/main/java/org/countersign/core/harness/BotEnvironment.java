package org.countersign.core.harness;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.countersign.core.sandbox.SandboxPaths;
import org.countersign.core.team.Effort;

/** The variables that every bot gets. Bots' scripts rely on the names. */
final class BotEnvironment {
  private static final String PLACEHOLDER_KEY = "countersign-placeholder";

  private BotEnvironment() {}

  static Map<String, String> of(Assignment assignment) {
    Map<String, String> variables = new HashMap<>();
    variables.put("COUNTERSIGN_BRIEF", SandboxPaths.BRIEF);
    variables.put("COUNTERSIGN_PROMPT", SandboxPaths.PROMPT);
    variables.put("COUNTERSIGN_COMMIT", assignment.commit().hex());
    variables.put("COUNTERSIGN_RESULT", SandboxPaths.RESULT);
    if (assignment.role().judges()) {
      variables.put("COUNTERSIGN_BASE", SandboxPaths.BASE);
    }
    if (assignment.model() != null) {
      variables.put("COUNTERSIGN_MODEL", assignment.model());
    }
    Effort effort = assignment.options().effort();
    if (effort != null) {
      variables.put("COUNTERSIGN_EFFORT", effort.word());
    }
    if (assignment.api() != null) {
      variables.putAll(
          switch (assignment.api()) {
            case ANTHROPIC -> provider("ANTHROPIC", SandboxPaths.GATEWAY_URL);
            case OPENAI -> provider("OPENAI", SandboxPaths.GATEWAY_URL + "/v1");
          });
    }
    addServers(assignment.tools(), variables);
    return variables;
  }

  private static void addServers(Toolset tools, Map<String, String> variables) {
    if (!tools.servers().isEmpty()) {
      variables.put("COUNTERSIGN_CONNECTORS", tools.json());
    }
    for (McpServer server : tools.servers()) {
      if (server instanceof McpServer.AtGateway served) {
        String name = served.name().toUpperCase(Locale.ROOT).replace('-', '_');
        variables.put("COUNTERSIGN_CONNECTOR_" + name, served.url());
      }
    }
  }

  private static Map<String, String> provider(String prefix, String baseUrl) {
    return Map.of(prefix + "_BASE_URL", baseUrl, prefix + "_API_KEY", PLACEHOLDER_KEY);
  }
}
