package org.countersign.gateway;

import java.util.List;
import org.countersign.core.Json;
import tools.jackson.databind.node.ObjectNode;

/**
 * Tools that a run reaches at {@code /mcp/NAME}. The gateway speaks MCP for them, and keeps the bot
 * waiting for as long as a call takes. Calls come from several virtual threads at once. The bot is
 * told a {@link Refusal}; of any other failure, only the server's log is.
 */
public interface ToolServer {
  /** As MCP lists them: each with a name, a description and an inputSchema. */
  List<ObjectNode> tools();

  /** Returns MCP's result of a call, such as {@link #text} makes. */
  ObjectNode call(String tool, ObjectNode arguments);

  /** The run is over, so that a call which still waits can give up. */
  default void end() {}

  static ObjectNode text(String text, boolean isError) {
    ObjectNode result = Json.MAPPER.createObjectNode();
    result.putArray("content").addObject().put("type", "text").put("text", text);
    return result.put("isError", isError);
  }
}
