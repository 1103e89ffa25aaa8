package org.countersign.core.guard;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.countersign.core.connector.GivenConnector;
import org.countersign.core.connector.ToolState;

/**
 * A connector's tool, as a model names it.
 *
 * @param name in the form of {@link #plain}
 */
record ConnectorTool(GivenConnector connector, String name) {
  /** Claude Code and Codex write mcp__NAME__TOOL or mcp__NAME.TOOL, and opencode NAME_TOOL. */
  static Optional<ConnectorTool> named(String called, List<GivenConnector> connectors) {
    String whole = plain(called).replaceFirst("^mcp__", "");
    return connectors.stream()
        .filter(connector -> whole.startsWith(plain(connector.name()) + "_"))
        .max(Comparator.comparingInt(connector -> connector.name().length()))
        .map(connector ->
            new ConnectorTool(connector, plain(whole.substring(connector.name().length()))));
  }

  /** For one in the sandbox, whose definition the server never sees. */
  Optional<GuardRule> rule() {
    ToolState state = isAmong(connector.reads()) ? ToolState.READS : ToolState.ACTS;
    String listed =
        connector.tools().stream()
            .filter(tool -> plain(tool).equals(name))
            .findFirst()
            .orElse(name);
    return ruleFor(connector, listed, state);
  }

  static Optional<GuardRule> ruleFor(GivenConnector connector, String tool, ToolState state) {
    if (!connector.gives(tool, state)) {
      return Optional.of(GuardRule.TOOL_NOT_GIVEN);
    }
    return switch (state) {
      case READS -> Optional.empty();
      case ACTS -> Optional.of(GuardRule.TOOL_ACTS);
      case CHANGED -> Optional.of(GuardRule.TOOL_CHANGED);
      case UNKNOWN -> Optional.of(GuardRule.TOOL_UNKNOWN);
    };
  }

  private boolean isAmong(List<String> tools) {
    return tools.stream().map(ConnectorTool::plain).anyMatch(name::equals);
  }

  /** Harnesses differ in which signs of a name they keep. */
  private static String plain(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_").replaceFirst("^_+", "");
  }
}
