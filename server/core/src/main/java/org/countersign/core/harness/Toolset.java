package org.countersign.core.harness;

import java.time.Duration;
import java.util.List;
import org.countersign.core.Json;
import org.countersign.core.connector.GivenConnector;
import org.countersign.core.team.TeamSpec;
import tools.jackson.databind.node.ObjectNode;

/**
 * The tools that a harness offers its model.
 *
 * @param builtIn whether it has its own too, such as the shell
 */
public record Toolset(boolean builtIn, List<McpServer> servers) {
  public static final Toolset BUILT_IN = new Toolset(true, List.of());

  /** Longer than a call may wait for a person, and then take. */
  static final Duration PATIENCE = Duration.ofMinutes(30);

  static final Duration START = Duration.ofMinutes(1);

  public Toolset {
    servers = List.copyOf(servers);
  }

  /** The tools of one server at the gateway, and no others. */
  public static Toolset only(String server) {
    return new Toolset(false, List.of(new McpServer.AtGateway(server)));
  }

  /** The harness's own tools, and those of the connectors that a run is given. */
  public static Toolset of(TeamSpec policy, List<GivenConnector> connectors) {
    return new Toolset(
        true,
        connectors.stream()
            .<McpServer>map(given ->
                given.inSandbox()
                    ? new McpServer.InSandbox(
                        given.name(), policy.connector(given.name()).command())
                    : new McpServer.AtGateway(given.name()))
            .toList());
  }

  /** In the form of a {@code .mcp.json}. */
  String json() {
    ObjectNode file = Json.MAPPER.createObjectNode();
    ObjectNode all = file.putObject("mcpServers");
    for (McpServer server : servers) {
      ObjectNode entry = all.putObject(server.name());
      switch (server) {
        case McpServer.AtGateway served -> entry.put("type", "http").put("url", served.url());
        case McpServer.InSandbox(var _, var command) -> {
          entry.put("type", "stdio").put("command", command.getFirst());
          command.stream().skip(1).forEach(entry.putArray("args")::add);
        }
      }
    }
    return file.toString();
  }
}
