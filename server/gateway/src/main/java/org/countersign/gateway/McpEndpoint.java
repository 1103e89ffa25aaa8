package org.countersign.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Serves MCP's tools, and no other part of it, without a session. Nothing that a bot sends goes on
 * from here but a tool's name and its arguments.
 */
final class McpEndpoint {
  /** Newest first. A client of a later revision falls back to these. */
  static final List<String> VERSIONS = List.of("2025-11-25", "2025-06-18", "2025-03-26");

  static final int LARGEST_REQUEST = 1 << 20;

  private static final String EVENT_STREAM = "text/event-stream";
  private static final int UNKNOWN_METHOD = -32601;
  private static final int BAD_PARAMETERS = -32602;
  private static final int FAILED = -32603;

  private final Map<String, ToolServer> servers;
  private final OpenCalls calls = new OpenCalls();

  McpEndpoint(Map<String, ToolServer> servers) {
    this.servers = servers;
  }

  void end() {
    servers.values().forEach(ToolServer::end);
  }

  void serve(Client client, HttpRequest head, String name) throws IOException, Declined {
    ToolServer server = servers.get(name);
    if (server == null) {
      throw new Declined(403, "This run has no such connector. A bot's are in the team file.");
    }
    if (!head.method().equals(HttpMethod.POST)) {
      throw new Declined(new Answer(405, Map.of("Allow", "POST"), ""));
    }
    ObjectNode request = read(client);
    if (!request.hasNonNull("id") || !request.has("method")) {
      send(client, 202, new byte[0]);
      return;
    }
    String method = Exact.text(request, "method");
    if (method.equals("tools/call")) {
      call(client, head, request, server);
    } else {
      send(client, 200, Json.MAPPER.writeValueAsBytes(answer(request, method, name, server)));
    }
  }

  private static ObjectNode read(Client client) throws IOException, Declined {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    for (byte[] piece = client.readBody(); piece != null; piece = client.readBody()) {
      if (body.size() + piece.length > LARGEST_REQUEST) {
        throw new Declined(413, "A request to a connector may have at most 1 MiB.");
      }
      body.writeBytes(piece);
    }
    ObjectNode request = Exact.object(body.toString(UTF_8));
    if (request == null) {
      throw new Declined(400, "The body must be one JSON object, with no member repeated.");
    }
    return request;
  }

  private static ObjectNode answer(
      ObjectNode request, String method, String name, ToolServer server) {
    ObjectNode result = Json.MAPPER.createObjectNode();
    switch (method) {
      case "initialize" -> {
        String asked = Exact.text(request.path("params"), "protocolVersion");
        result.put("protocolVersion", VERSIONS.contains(asked) ? asked : VERSIONS.getFirst());
        result.putObject("capabilities").putObject("tools");
        result.putObject("serverInfo").put("name", name).put("version", "1");
      }
      case "ping" -> {}
      case "tools/list" -> {
        try {
          result.putArray("tools").addAll(server.tools());
        } catch (Refusal refusal) {
          return error(request, FAILED, refusal.getMessage());
        }
      }
      default -> {
        return error(request, UNKNOWN_METHOD, "The gateway serves tools, and nothing else.");
      }
    }
    return reply(request).set("result", result);
  }

  private void call(Client client, HttpRequest head, ObjectNode request, ToolServer server)
      throws IOException, Declined {
    String tool = Exact.text(request.path("params"), "name");
    JsonNode given = request.at("/params/arguments");
    JsonNode arguments =
        given.isMissingNode() || given.isNull() ? Json.MAPPER.createObjectNode() : given;
    if (tool.isEmpty() || !arguments.isObject()) {
      ObjectNode error =
          error(request, BAD_PARAMETERS, "A call needs a name, and an object as its arguments.");
      send(client, 200, Json.MAPPER.writeValueAsBytes(error));
      return;
    }
    OpenCalls.Call call = new OpenCalls.Call(server, tool, arguments.asObject());
    CompletableFuture<ObjectNode> result = calls.join(call);
    ObjectNode done = within(result);
    boolean streams = done == null && head.headers().get("Accept", "").contains(EVENT_STREAM);
    String type = streams ? EVENT_STREAM : "application/json";
    client.startAnswer(200, new DefaultHttpHeaders().set("Content-Type", type), -1);
    for (int seconds = 1; done == null; done = within(result), seconds++) {
      client.write(streams ? signOfLife(request, seconds) : new byte[] {' '});
    }
    ObjectNode reply = reply(request).set("result", done);
    // Before the client has it, and can make the same call on purpose.
    calls.forget(call, result);
    try {
      client.write(streams ? Event.frame(reply) : Json.MAPPER.writeValueAsBytes(reply));
    } catch (IOException e) {
      calls.keep(call, result);
      throw e;
    }
    client.endAnswer();
  }

  private static @Nullable ObjectNode within(CompletableFuture<ObjectNode> reply)
      throws IOException {
    try {
      return reply.get(1, TimeUnit.SECONDS);
    } catch (TimeoutException stillWaiting) {
      return null;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException(e);
    } catch (ExecutionException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Progress is what puts a client's time limit off, where it has asked for any. */
  private static byte[] signOfLife(ObjectNode request, int seconds) {
    JsonNode token = request.at("/params/_meta/progressToken");
    if (!token.isString() && !token.isNumber()) {
      return ": waiting\n\n".getBytes(UTF_8);
    }
    ObjectNode note =
        Json.MAPPER
            .createObjectNode()
            .put("jsonrpc", "2.0")
            .put("method", "notifications/progress");
    note.putObject("params").put("progress", seconds).set("progressToken", token);
    return Event.frame(note);
  }

  private static ObjectNode reply(ObjectNode request) {
    return Json.MAPPER.createObjectNode().put("jsonrpc", "2.0").set("id", request.get("id"));
  }

  private static ObjectNode error(ObjectNode request, int code, String message) {
    ObjectNode reply = reply(request);
    reply.putObject("error").put("code", code).put("message", message);
    return reply;
  }

  private static void send(Client client, int status, byte[] body) throws IOException {
    client.startAnswer(
        status, new DefaultHttpHeaders().set("Content-Type", "application/json"), body.length);
    client.write(body);
    client.endAnswer();
  }
}
