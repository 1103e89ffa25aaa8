package org.countersign.cli.standin;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.countersign.core.Json;

/** One answer with one content block, in the two forms of the Messages API. */
record Message(
    long number,
    String model,
    String stopReason,
    Map<String, ?> block,
    Map<String, ?> emptyBlock,
    Map<String, ?> delta) {

  static Message of(long number, String model, Reply.Text reply) {
    return new Message(
        number,
        model,
        "end_turn",
        Map.of("type", "text", "text", reply.text()),
        Map.of("type", "text", "text", ""),
        Map.of("type", "text_delta", "text", reply.text()));
  }

  static Message of(long number, String model, Reply.Tool reply) {
    String id = "toolu_" + number;
    return new Message(
        number,
        model,
        "tool_use",
        Map.of("type", "tool_use", "id", id, "name", reply.name(), "input", reply.input()),
        Map.of("type", "tool_use", "id", id, "name", reply.name(), "input", Map.of()),
        Map.of("type", "input_json_delta", "partial_json", Json.write(reply.input())));
  }

  String whole() {
    Map<String, Object> message = envelope(List.of(block), StandInModel.OUTPUT_TOKENS);
    message.put("stop_reason", stopReason);
    return Json.write(message);
  }

  String stream() {
    return event("message_start", Map.of("message", envelope(List.of(), 1)))
        + event("content_block_start", Map.of("index", 0, "content_block", emptyBlock))
        + event("content_block_delta", Map.of("index", 0, "delta", delta))
        + event("content_block_stop", Map.of("index", 0))
        + event(
            "message_delta",
            Map.of(
                "delta", Map.of("stop_reason", stopReason),
                "usage", Map.of("output_tokens", StandInModel.OUTPUT_TOKENS)))
        + event("message_stop", Map.of());
  }

  private Map<String, Object> envelope(List<?> content, int outputTokens) {
    Map<String, Integer> usage =
        Map.of("input_tokens", StandInModel.INPUT_TOKENS, "output_tokens", outputTokens);
    return new HashMap<>(
        Map.of(
            "id",
            "msg_" + number,
            "type",
            "message",
            "role",
            "assistant",
            "model",
            model,
            "content",
            content,
            "usage",
            usage));
  }

  static String event(String type, Map<String, ?> members) {
    Map<String, Object> data = new HashMap<>(members);
    data.put("type", type);
    return "event: " + type + "\ndata: " + Json.write(data) + "\n\n";
  }
}
