package org.countersign.cli.lead;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.countersign.cli.authority.OfTeam;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;

/** {@code mcp}: passes each line of standard input to the server, and prints its answer. */
@Command(
    name = "mcp",
    description = "Serve the lead's tools to an MCP client, on standard input and output.")
public final class McpCommand extends OfTeam {
  private static final int LONGEST_LINE = 2 << 20;
  private static final int NOT_JSON = -32700;
  private static final int FAILED = -32603;

  McpCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  public Integer call() {
    InputStream in = new BufferedInputStream(invocation.in());
    try {
      for (byte[] line = next(in); line != null && !output.isClosed(); line = next(in)) {
        answer(line).ifPresent(answer -> output.exact(Json.write(answer) + "\n"));
      }
    } catch (IOException e) {
      throw UserFiles.unreadable("-", e);
    }
    return 0;
  }

  private Optional<JsonNode> answer(byte[] line) {
    if (line.length > LONGEST_LINE) {
      return Optional.of(
          error(NullNode.getInstance(), NOT_JSON, "The request is larger than 2 MiB."));
    }
    JsonNode message;
    try {
      message = Json.MAPPER.readTree(line);
    } catch (JacksonException e) {
      return Optional.of(error(NullNode.getInstance(), NOT_JSON, "The message is not JSON."));
    }
    // A blank line, a notification or a response: the server keeps no session that they could
    // touch.
    if (message.isMissingNode()
        || (message.isObject() && !(message.has("id") && message.has("method")))) {
      return Optional.empty();
    }
    try {
      return Optional.of(api.post(path("/mcp"), message, JsonNode.class));
    } catch (Refusal refusal) {
      output.progress(refusal.getMessage());
      return Optional.of(
          error(
              message.has("id") ? message.path("id") : NullNode.getInstance(),
              FAILED,
              refusal.getMessage()));
    }
  }

  /** Null at the end. Of a line that is too long, it keeps one byte more than the longest has. */
  private static byte @Nullable [] next(InputStream in) throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    int read;
    while ((read = in.read()) >= 0 && read != '\n') {
      if (line.size() <= LONGEST_LINE) {
        line.write(read);
      }
    }
    return read < 0 && line.size() == 0 ? null : line.toByteArray();
  }

  private static JsonNode error(JsonNode id, int code, String message) {
    ObjectNode answer = Json.MAPPER.createObjectNode().put("jsonrpc", "2.0").set("id", id);
    answer.putObject("error").put("code", code).put("message", message);
    return answer;
  }
}
