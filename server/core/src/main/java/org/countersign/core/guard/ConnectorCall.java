package org.countersign.core.guard;

import org.countersign.core.connector.GivenConnector;
import org.countersign.core.connector.ToolState;
import tools.jackson.databind.node.ObjectNode;

/** A call that the gateway is to send to a remote connector. */
public record ConnectorCall(
    GivenConnector connector, String tool, ToolState state, ObjectNode arguments) {
  /** Under the name that {@code denied_commands} knows it by. */
  public ToolCall asToolCall() {
    return new ToolCall("mcp__%s__%s".formatted(connector.name(), tool), arguments.toString());
  }

  /** The arguments may hold a secret. */
  @Override
  public String toString() {
    return "ConnectorCall[%s]".formatted(connector.name());
  }
}
