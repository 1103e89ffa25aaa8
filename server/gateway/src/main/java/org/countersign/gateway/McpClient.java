package org.countersign.gateway;

import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.connector.Definitions;
import org.countersign.core.egress.EgressDecision;
import org.countersign.core.egress.EgressDecision.Allow;
import org.countersign.core.egress.EgressDecision.Deny;
import org.countersign.core.egress.EgressRules;
import org.countersign.core.egress.Target;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Speaks MCP's streamable HTTP to one connector, by the gateway's own way out. It offers the
 * connector nothing, so that it has no requests to answer. Every failure is a {@link Refusal}.
 */
final class McpClient {
  private static final Duration LISTING = Duration.ofSeconds(30);
  private static final Duration CALLING = Duration.ofMinutes(10);
  private static final int LARGEST_ANSWER = 8 << 20;
  private static final int MOST_PAGES = 20;
  private static final int MOST_TOOLS = 500;
  private static final int SHORTEST_MASKED = 8;
  private static final String SESSION_LOST = "connector-session-lost";
  private static final Pattern HEADER_VALUE = Pattern.compile("[ -~]+");

  /** Either is empty until the connector has named it. */
  private record Session(String id, String version) {}

  private record Reply(JsonNode result, String session) {}

  private final ConnectorAccess access;
  private final Target target;
  private final Dialer dialer;
  private final Traffic traffic;
  private final RunEvents events;
  private final KeyMask mask;
  private final AtomicLong ids = new AtomicLong();
  private @Nullable Session session;

  McpClient(ConnectorAccess access, Dialer dialer, Traffic traffic, RunEvents events) {
    this.access = access;
    this.dialer = dialer;
    this.traffic = traffic;
    this.events = events;
    target = Target.ofUrl(access.url().toString()).orElseThrow();
    String key = access.key();
    mask = new KeyMask(key == null || key.length() < SHORTEST_MASKED ? null : key);
  }

  /** By name. A name that is malformed, or listed twice, is left out, and so counts as unknown. */
  Map<String, ObjectNode> tools() {
    try {
      return list(session());
    } catch (Refusal refusal) {
      if (!refusal.code().equals(SESSION_LOST)) {
        throw refusal;
      }
      forget();
      return list(session());
    }
  }

  /** Never repeated, since a connector that fails may have acted all the same. */
  JsonNode call(String tool, ObjectNode arguments) {
    ObjectNode parameters = Json.MAPPER.createObjectNode().put("name", tool);
    return post(session(), "tools/call", parameters.set("arguments", arguments), CALLING).result();
  }

  private Map<String, ObjectNode> list(Session open) {
    Map<String, ObjectNode> tools = new LinkedHashMap<>();
    Set<String> repeated = new HashSet<>();
    ObjectNode parameters = Json.MAPPER.createObjectNode();
    for (int page = 0; page < MOST_PAGES && tools.size() <= MOST_TOOLS; page++) {
      JsonNode result = post(open, "tools/list", parameters, LISTING).result();
      for (JsonNode tool : result.path("tools")) {
        String name = Exact.text(tool, "name");
        if (Definitions.NAME.matcher(name).matches() && tools.put(name, tool.asObject()) != null) {
          repeated.add(name);
        }
      }
      String cursor = Exact.text(result, "nextCursor");
      if (cursor.isEmpty() && tools.size() <= MOST_TOOLS) {
        tools.keySet().removeAll(repeated);
        return tools;
      }
      parameters.put("cursor", cursor);
    }
    throw notMcp("The connector at %s lists too many tools.".formatted(target));
  }

  private synchronized void forget() {
    session = null;
  }

  private synchronized Session session() {
    if (session == null) {
      ObjectNode hello =
          Json.MAPPER.createObjectNode().put("protocolVersion", McpEndpoint.VERSIONS.getFirst());
      hello.putObject("capabilities");
      hello.putObject("clientInfo").put("name", "countersign").put("version", "1");
      Reply reply = post(new Session("", ""), "initialize", hello, LISTING);
      String version = Exact.text(reply.result(), "protocolVersion");
      if (!version.matches("\\d{4}-\\d\\d-\\d\\d") || !reply.session().matches("[!-~]{0,1024}")) {
        throw notMcp("The connector at %s does not answer in MCP.".formatted(target));
      }
      Session opened = new Session(reply.session(), version);
      var _ = post(opened, "notifications/initialized", Json.MAPPER.createObjectNode(), LISTING);
      session = opened;
    }
    return session;
  }

  private Reply post(Session open, String method, ObjectNode parameters, Duration patience) {
    ObjectNode request = Json.MAPPER.createObjectNode().put("jsonrpc", "2.0");
    boolean notifies = method.startsWith("notifications/");
    long id = ids.incrementAndGet();
    if (!notifies) {
      request.put("id", id);
    }
    byte[] body =
        Json.MAPPER.writeValueAsBytes(request.put("method", method).set("params", parameters));
    HttpHeaders headers = headers(open).set("Content-Length", body.length);
    CompletableFuture<Void> deadline =
        new CompletableFuture<Void>().orTimeout(patience.toMillis(), TimeUnit.MILLISECONDS);
    try (Origin origin = connect()) {
      var _ = deadline.whenComplete((_, _) -> origin.close());
      String path = access.url().getRawPath();
      origin.startRequest(path.isEmpty() ? "/" : path, headers);
      origin.write(body);
      HttpResponse head = origin.awaitAnswer();
      judge(head.status().code(), open);
      return new Reply(
          notifies ? Json.MAPPER.missingNode() : result(read(origin, head, id)),
          head.headers().get("Mcp-Session-Id", ""));
    } catch (IOException e) {
      if (traffic.isOverLimit()) {
        throw overLimit();
      }
      throw Refusal.unavailable(
          "connector-unreachable",
          "The connector at %s cannot be reached: %s."
              .formatted(
                  target,
                  deadline.isDone() ? "it did not answer in time" : quoted(Dialer.cause(e))),
          "Check the address, and that it is up.");
    } finally {
      deadline.complete(null);
    }
  }

  private Origin connect() throws IOException {
    if (traffic.isOverLimit()) {
      throw overLimit();
    }
    EgressDecision decision =
        dialer.decide(EgressRules.of(List.of(target.toString()), access.permits()), target);
    events.decided(
        target.toString(),
        decision instanceof Allow,
        decision instanceof Allow
            ? "%s is the connector %s.".formatted(target, access.name())
            : decision.reason());
    return switch (decision) {
      case Allow allow ->
          dialer.request(
              allow,
              target,
              access.url().getScheme().equals("https"),
              HttpMethod.POST,
              origin -> traffic.counted(origin, target));
      case Deny deny ->
          throw deny.cause() == EgressDecision.Cause.UNKNOWN_NAME
              ? Refusal.unavailable("connector-unreachable", deny.reason(), "Check the address.")
              : Refusal.refused(
                  "not-permitted", deny.reason(), "Ask the operator, or correct the address.");
    };
  }

  private HttpHeaders headers(Session open) {
    HttpHeaders headers =
        new DefaultHttpHeaders()
            .set("Host", access.url().getPort() < 0 ? target.host() : target)
            .set("Content-Type", "application/json")
            .set("Accept", "application/json, text/event-stream");
    if (!open.id().isEmpty()) {
      headers.set("Mcp-Session-Id", open.id());
    }
    if (!open.version().isEmpty()) {
      headers.set("MCP-Protocol-Version", open.version());
    }
    String key = access.key();
    if (key == null) {
      return headers;
    }
    if (!HEADER_VALUE.matcher(key).matches()) {
      throw Refusal.refused(
          "connector-key-refused",
          "The connector's key holds a line break or a character outside ASCII.",
          "Set it again.");
    }
    String header = access.header();
    return header == null
        ? headers.set("Authorization", "Bearer " + key)
        : headers.set(header, key);
  }

  /** No redirect is followed, and no error page quoted: either could give the key away. */
  private void judge(int status, Session open) {
    if (status / 100 == 2) {
      return;
    }
    String said = "The connector at %s answered %d.".formatted(target, status);
    if (status == 401 || status == 403) {
      throw Refusal.refused(
          "connector-key-refused",
          said,
          access.key() == null
              ? "Give it a key."
              : "Check the key, and the header that it goes in.");
    }
    if (status == 404 && !open.id().isEmpty()) {
      throw Refusal.unavailable(SESSION_LOST, said, "Try again.");
    }
    throw status == 429 || status >= 500
        ? Refusal.unavailable("connector-unavailable", said, "Try again later.")
        : notMcp(said);
  }

  private ObjectNode read(Origin origin, HttpResponse head, long id) throws IOException {
    boolean streamed = head.headers().get("Content-Type", "").startsWith("text/event-stream");
    EventSplitter splitter = new EventSplitter();
    ByteArrayOutputStream whole = new ByteArrayOutputStream();
    long size = 0;
    for (byte[] piece = origin.readBody(); piece != null; piece = origin.readBody()) {
      size += piece.length;
      if (size > LARGEST_ANSWER) {
        throw Refusal.refused(
            "connector-answer-too-large",
            "The answer of the connector at %s is larger than 8 MiB.".formatted(target),
            "Ask for less.");
      }
      if (!streamed) {
        whole.writeBytes(piece);
        continue;
      }
      for (Event event : splitter.accept(piece)) {
        ObjectNode reply = replyIn(event, id);
        if (reply != null) {
          return reply;
        }
      }
    }
    ObjectNode reply = replyIn(Event.ofPlainAnswer(whole.toByteArray()), id);
    if (reply == null) {
      throw notMcp("The connector at %s does not answer in MCP.".formatted(target));
    }
    return reply;
  }

  private static @Nullable ObjectNode replyIn(Event event, long id) {
    try {
      ObjectNode message = event.fields().json();
      return !message.has("method") && message.path("id").asLong(-1) == id ? message : null;
    } catch (Unreadable notAMessage) {
      return null;
    }
  }

  private JsonNode result(ObjectNode reply) {
    if (!reply.path("result").isObject()) {
      throw Refusal.refused(
          "connector-error",
          "The connector at %s answered with an error: \"%s\"."
              .formatted(target, quoted(Exact.text(reply.path("error"), "message"))),
          "");
    }
    return masked(reply.path("result"));
  }

  /** After parsing, so that no way to spell the key in JSON gets past. */
  private JsonNode masked(JsonNode value) {
    if (value.isObject()) {
      ObjectNode copy = Json.MAPPER.createObjectNode();
      value.forEachEntry((name, member) -> copy.set(mask.in(name), masked(member)));
      return copy;
    }
    if (value.isArray()) {
      return Json.MAPPER.createArrayNode().addAll(value.valueStream().map(this::masked).toList());
    }
    return value.isString() ? Json.MAPPER.stringNode(mask.in(value.stringValue())) : value;
  }

  private String quoted(String text) {
    return Printable.line(Printable.clip(new KeyMask(access.key()).in(text), 1000));
  }

  private Refusal overLimit() {
    return Refusal.refused("upload-limit", traffic.refusal(), "");
  }

  private static Refusal notMcp(String reason) {
    return Refusal.refused(
        "connector-not-mcp",
        reason,
        "Check that the address is that of an MCP server with streamable HTTP.");
  }
}
