package org.countersign.gateway;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.countersign.core.Json;
import org.countersign.gateway.CallFinder.Turn;
import org.countersign.gateway.Ruling.Denied;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The tool calls of Anthropic's Messages. */
final class MessagesCalls implements CallFinder {
  /** The last two are about a tool that the provider has run itself. */
  private static final Pattern NO_CALL =
      Pattern.compile("text|thinking|redacted_thinking|server_tool_use|\\w+_tool_result");

  private static final int PINGS_TO_A_DELTA = 60;
  private static final String PING = "event: ping\ndata: {\"type\":\"ping\"}\n\n";
  private static final String EMPTY_DELTA =
      """
      event: message_delta
      data: {"type":"message_delta","delta":{"stop_reason":null,"stop_sequence":null},"usage":{"output_tokens":0}}

      """;

  private final Calls calls;
  private final Map<Integer, PendingCall> byIndex = new HashMap<>();
  private int providersCall = Integer.MIN_VALUE;
  private boolean begun;
  private long beats;

  MessagesCalls(Calls calls) {
    this.calls = calls;
  }

  @Override
  public Turn read(Event event, ObjectNode data) throws Unreadable {
    int index = Exact.position(data, "index");
    PendingCall call = byIndex.get(index);
    return switch (Exact.text(data, "type")) {
      case "message_start" -> {
        begun = !readContent(event, data, "/message/content");
        yield begun ? Turn.NOTHING : Turn.CALL;
      }
      case "content_block_start" -> start(event, data.path("content_block"), index);
      case "content_block_delta" -> delta(event, data.path("delta"), index);
      case "content_block_stop" -> {
        if (call == null) {
          yield Turn.NOTHING;
        }
        call.complete();
        call.ifDenied(_ -> event.drop());
        yield Turn.CALL;
      }
      case "message_delta" -> Turn.CONTENT;
      case "message_stop" -> Turn.END;
      case "error" -> Turn.FAILURE;
      default -> {
        if (call != null || CallFinder.mayBeCall(data)) {
          throw new Unreadable("it holds an unknown event that may be part of a tool call");
        }
        yield readContent(event, data, "/content") ? Turn.CALL : Turn.NOTHING;
      }
    };
  }

  @Override
  public void readPlain(Event answer, ObjectNode data) throws Unreadable {
    var _ = readContent(answer, data, "/content");
  }

  private Turn start(Event event, JsonNode block, int index) throws Unreadable {
    boolean isCall = isCall(block);
    if (byIndex.containsKey(index) || (isCall && index < 0)) {
      throw new Unreadable("a tool call has no index of its own");
    }
    if (!isCall) {
      if (Exact.text(block, "type").equals("server_tool_use")) {
        providersCall = index;
      }
      return Turn.CONTENT;
    }
    PendingCall call = begin(block);
    byIndex.put(index, call);
    call.ifDenied(denied -> {
      ObjectNode start = about("content_block_start", index);
      start
          .set("content_block", replacement(call, denied))
          .withObject("/content_block")
          .putObject("input");
      ObjectNode delta = about("content_block_delta", index);
      delta
          .putObject("delta")
          .put("type", "input_json_delta")
          .put("partial_json", Denials.arguments(denied).toString());
      event.replaceBy(start, delta, about("content_block_stop", index));
    });
    return Turn.CALL;
  }

  private Turn delta(Event event, JsonNode delta, int index) throws Unreadable {
    PendingCall call = byIndex.get(index);
    if (call == null) {
      if (delta.has("partial_json") && index != providersCall) {
        throw new Unreadable("it holds a piece of a tool call that has not begun");
      }
      return Turn.CONTENT;
    }
    call.append(Exact.text(delta, "partial_json"));
    if (!Exact.text(delta, "type").equals("input_json_delta")
        || !delta.path("partial_json").isString()) {
      call.spoil(Denials.UNREADABLE);
    }
    call.ifDenied(_ -> event.drop());
    return Turn.CALL;
  }

  /** Returns whether any of the whole blocks at that place is a call. */
  private boolean readContent(Event event, ObjectNode data, String place) throws Unreadable {
    boolean found = false;
    JsonNode content = data.at(place);
    for (int i = 0; content.isArray() && i < content.size(); i++) {
      if (isCall(content.get(i))) {
        int position = i;
        PendingCall call = begin(content.get(i));
        call.complete();
        call.ifDenied(denied ->
            ((ArrayNode) event.edit().at(place)).set(position, replacement(call, denied)));
        found = true;
      }
    }
    return found;
  }

  private static boolean isCall(JsonNode block) {
    return !NO_CALL.matcher(Exact.text(block, "type")).matches() && CallFinder.mayBeCall(block);
  }

  private PendingCall begin(JsonNode block) throws Unreadable {
    String server = Exact.text(block, "server_name");
    String name = (server.isEmpty() ? "" : server + ".") + Exact.text(block, "name");
    PendingCall call = calls.begin(Exact.text(block, "id"), name, false);
    if (!Set.of("tool_use", "mcp_tool_use").contains(Exact.text(block, "type"))) {
      call.spoil(Denials.UNKNOWN_KIND);
    }
    String input = CallFinder.arguments(block.path("input"));
    if (!input.isEmpty() && !input.equals("{}")) {
      call.state(input);
    }
    return call;
  }

  private static ObjectNode replacement(PendingCall call, Denied denied) {
    return Json.MAPPER
        .createObjectNode()
        .put("type", "tool_use")
        .put("id", call.id())
        .put("name", Denials.name(denied))
        .set("input", Denials.arguments(denied));
  }

  private static ObjectNode about(String type, int index) {
    return Json.MAPPER.createObjectNode().put("type", type).put("index", index);
  }

  /** Pings alone keep Claude Code for ten minutes. A delta that changes nothing renews that. */
  @Override
  public String heartbeat() {
    return begun && ++beats % PINGS_TO_A_DELTA == 0 ? EMPTY_DELTA : PING;
  }

  @Override
  public String numbering() {
    return "index";
  }
}
