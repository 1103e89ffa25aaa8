package org.countersign.cli.standin;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.countersign.core.Json;

/** One answer, in the two forms of OpenAI's Chat Completions. */
record Completion(long number, String model, String finishReason, Map<String, ?> message) {
  private static final Map<String, Integer> USAGE =
      Map.of(
          "prompt_tokens", StandInModel.INPUT_TOKENS,
          "completion_tokens", StandInModel.OUTPUT_TOKENS,
          "total_tokens", StandInModel.INPUT_TOKENS + StandInModel.OUTPUT_TOKENS);

  static Completion of(long number, String model, Reply.Text reply) {
    return new Completion(
        number, model, "stop", Map.of("role", "assistant", "content", reply.text()));
  }

  static Completion of(long number, String model, Reply.Tool reply) {
    Map<String, ?> function = Map.of("name", reply.name(), "arguments", Json.write(reply.input()));
    Map<String, ?> call =
        Map.of("index", 0, "id", "call_" + number, "type", "function", "function", function);
    return new Completion(
        number, model, "tool_calls", Map.of("role", "assistant", "tool_calls", List.of(call)));
  }

  String whole() {
    Map<String, ?> choice = Map.of("index", 0, "message", message, "finish_reason", finishReason);
    return document("chat.completion", Map.of("choices", List.of(choice), "usage", USAGE));
  }

  /** Like the real ones, it reports its usage only when asked. */
  String stream(boolean withUsage) {
    Map<String, ?> last = Map.of("index", 0, "delta", Map.of(), "finish_reason", finishReason);
    return chunk(Map.of("choices", List.of(Map.of("index", 0, "delta", message))))
        + chunk(Map.of("choices", List.of(last)))
        + (withUsage ? chunk(Map.of("choices", List.of(), "usage", USAGE)) : "")
        + "data: [DONE]\n\n";
  }

  private String chunk(Map<String, ?> members) {
    return "data: " + document("chat.completion.chunk", members) + "\n\n";
  }

  private String document(String object, Map<String, ?> members) {
    Map<String, Object> all = new HashMap<>(members);
    all.putAll(Map.of("id", "chatcmpl-" + number, "object", object, "created", 0, "model", model));
    return Json.write(all);
  }
}
