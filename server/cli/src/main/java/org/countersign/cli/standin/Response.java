package org.countersign.cli.standin;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.countersign.core.Json;

/** One answer of OpenAI's Responses API, as a stream. */
final class Response {
  private Response() {}

  static String stream(long number, Reply.Text reply) {
    return stream(
        number,
        Map.of(
            "type",
            "message",
            "role",
            "assistant",
            "content",
            List.of(Map.of("type", "output_text", "text", reply.text()))));
  }

  /** A name with a dot is a tool in a namespace. */
  static String stream(long number, Reply.Tool reply) {
    int dot = reply.name().indexOf('.');
    Map<String, String> call =
        new HashMap<>(
            Map.of(
                "type",
                "function_call",
                "call_id",
                "call_" + number,
                "name",
                reply.name().substring(dot + 1),
                "arguments",
                Json.write(reply.input())));
    if (dot > 0) {
      call.put("namespace", reply.name().substring(0, dot));
    }
    return stream(number, call);
  }

  private static String stream(long number, Map<String, ?> item) {
    Map<String, Integer> usage =
        Map.of(
            "input_tokens",
            StandInModel.INPUT_TOKENS,
            "output_tokens",
            StandInModel.OUTPUT_TOKENS,
            "total_tokens",
            StandInModel.INPUT_TOKENS + StandInModel.OUTPUT_TOKENS);
    return Message.event("response.output_item.done", Map.of("item", item))
        + Message.event(
            "response.completed",
            Map.of("response", Map.of("id", "resp_" + number, "usage", usage)));
  }
}
