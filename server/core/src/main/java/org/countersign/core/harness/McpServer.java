package org.countersign.core.harness;

import java.util.List;
import org.countersign.core.sandbox.SandboxPaths;

/** An MCP server that a bot's harness is told of. */
public sealed interface McpServer {
  /** Lower-case letters and digits, with hyphens between them. */
  String name();

  /** One that the run's gateway serves. */
  record AtGateway(String name) implements McpServer {
    public String url() {
      return SandboxPaths.GATEWAY_URL + SandboxPaths.MCP_PREFIX + name;
    }
  }

  /** A program that the harness starts in the sandbox, and speaks to on its standard streams. */
  record InSandbox(String name, List<String> command) implements McpServer {
    public InSandbox {
      command = List.copyOf(command);
    }
  }
}
