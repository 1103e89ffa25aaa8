package org.countersign.gateway;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.countersign.core.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Joins a stream of Messages into one. After a silence, Claude Code asks again without a stream.
 */
final class PlainMessage {
  private PlainMessage() {}

  static byte[] of(byte[] passed, byte[] rest) throws Unreadable {
    EventSplitter splitter = new EventSplitter();
    List<Event> events = new ArrayList<>(splitter.accept(passed));
    events.addAll(splitter.accept(rest));
    ObjectNode message = Json.MAPPER.createObjectNode();
    Map<Integer, Block> blocks = new LinkedHashMap<>();
    for (Event event : events) {
      JsonNode data =
          Objects.requireNonNullElse(
              Exact.object(event.fields().data()), Json.MAPPER.missingNode());
      int index = Exact.position(data, "index");
      switch (Exact.text(data, "type")) {
        case "message_start" -> merge(message, data.path("message"));
        case "content_block_start" -> blocks.put(index, new Block(data.path("content_block")));
        case "content_block_delta" ->
            Optional.ofNullable(blocks.get(index))
                .ifPresent(block -> block.add(data.path("delta")));
        case "message_delta" -> {
          merge(message, data.path("delta"));
          merge(message.withObjectProperty("usage"), data.path("usage"));
        }
        default -> {}
      }
    }
    ArrayNode content = message.withArrayProperty("content");
    blocks.values().forEach(block -> content.add(block.whole()));
    return Json.MAPPER.writeValueAsBytes(message);
  }

  private static void merge(ObjectNode into, JsonNode members) {
    members.properties().stream()
        .filter(member -> !member.getValue().isNull())
        .forEach(member -> into.set(member.getKey(), member.getValue()));
  }

  private static final class Block {
    private final ObjectNode json = Json.MAPPER.createObjectNode();
    private final Map<String, StringBuilder> texts = new HashMap<>();

    Block(JsonNode start) {
      merge(json, start);
    }

    void add(JsonNode delta) {
      for (String member : List.of("text", "thinking", "signature", "partial_json")) {
        if (delta.has(member)) {
          texts
              .computeIfAbsent(member, _ -> new StringBuilder(Exact.text(json, member)))
              .append(Exact.text(delta, member));
        }
      }
      if (delta.has("citation")) {
        json.withArrayProperty("citations").add(delta.get("citation"));
      }
    }

    ObjectNode whole() {
      texts.forEach((member, text) -> json.put(member, text.toString()));
      ObjectNode input = Exact.object(Exact.text(json, "partial_json"));
      if (input != null) {
        json.set("input", input);
      }
      return json.without("partial_json");
    }
  }
}
