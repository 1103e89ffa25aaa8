package org.countersign.gateway;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.countersign.core.Json;
import org.countersign.core.guard.ToolCall;
import tools.jackson.databind.JsonNode;

/** One answer in each form of each API: some text, then calls, with arguments in small pieces. */
enum Sample {
  MESSAGES(Endpoint.MESSAGES, "/v1/messages"),
  RESPONSES(Endpoint.RESPONSES, "/v1/responses"),
  CHAT(Endpoint.CHAT, "/v1/chat/completions");

  static final String TEXT = "Let me see.";

  final Endpoint endpoint;
  final String path;

  Sample(Endpoint endpoint, String path) {
    this.endpoint = endpoint;
    this.path = path;
  }

  /** JSON with single quotes, in which each %s is a value. */
  static String json(String template, Object... values) {
    return template.replace('\'', '"').formatted(Stream.of(values).map(Json::write).toArray());
  }

  static String event(String template, Object... values) {
    String data = json(template, values);
    String type = Exact.text(tree(data), "type");
    return (type.isEmpty() ? "" : "event: " + type + "\n") + "data: " + data + "\n\n";
  }

  String stream(List<ToolCall> calls) {
    return beginning() + calls(calls) + ending(calls);
  }

  String beginning() {
    return switch (this) {
      case MESSAGES ->
          event("{'type':'message_start','message':{'content':[],'usage':{'input_tokens':3}}}")
              + event(
                  "{'type':'content_block_start','index':0,'content_block':{'type':'text','text':''}}")
              + event(
                  "{'type':'content_block_delta','index':0,'delta':{'type':'text_delta','text':%s}}",
                  TEXT)
              + event("{'type':'content_block_stop','index':0}");
      case RESPONSES ->
          event("{'type':'response.created','response':{'output':[]}}")
              + event("{'type':'response.output_text.delta','output_index':0,'delta':%s}", TEXT);
      case CHAT -> event("{'choices':[{'index':0,'delta':{'content':%s}}]}", TEXT);
    };
  }

  String calls(List<ToolCall> calls) {
    return IntStream.range(0, calls.size()).mapToObj(i -> call(i, calls.get(i))).collect(joining());
  }

  private String call(int i, ToolCall call) {
    String id = "call_" + i;
    int at = i + 1;
    return switch (this) {
      case MESSAGES ->
          event(
                  "{'type':'content_block_start','index':%s,'content_block':{'type':'tool_use','id':%s,'name':%s,'input':{}}}",
                  at, id, call.name())
              + pieces(
                  "{'type':'content_block_delta','index':%s,'delta':{'type':'input_json_delta','partial_json':%s}}",
                  at, call)
              + event("{'type':'content_block_stop','index':%s}", at);
      case RESPONSES ->
          event(
                  "{'type':'response.output_item.added','output_index':%s,'item':%s}",
                  at, item(i, new ToolCall(call.name(), "")))
              + pieces(
                  "{'type':'response.function_call_arguments.delta','output_index':%s,'delta':%s}",
                  at, call)
              + event(
                  "{'type':'response.function_call_arguments.done','item_id':%s,'arguments':%s}",
                  "fc_" + i, call.arguments())
              + event(
                  "{'type':'response.output_item.done','output_index':%s,'item':%s}",
                  at, item(i, call));
      case CHAT ->
          event(
                  "{'choices':[{'index':0,'delta':{'tool_calls':[{'index':%s,'id':%s,'type':'function','function':{'name':%s}}]}}]}",
                  i, id, call.name())
              + pieces(
                  "{'choices':[{'index':0,'delta':{'tool_calls':[{'index':%s,'function':{'arguments':%s}}]}}]}",
                  i, call);
    };
  }

  String ending(List<ToolCall> calls) {
    return switch (this) {
      case MESSAGES ->
          event(
                  "{'type':'message_delta','delta':{'stop_reason':'tool_use'},'usage':{'output_tokens':4}}")
              + event("{'type':'message_stop'}");
      case RESPONSES -> event("{'type':'response.completed','response':%s}", tree(plain(calls)));
      case CHAT ->
          event("{'choices':[{'index':0,'delta':{},'finish_reason':'tool_calls'}]}")
              + event("{'choices':[],'usage':{'prompt_tokens':3,'completion_tokens':4}}")
              + "data: [DONE]\n\n";
    };
  }

  String plain(List<ToolCall> calls) {
    List<JsonNode> parts =
        IntStream.range(0, calls.size()).mapToObj(i -> item(i, calls.get(i))).toList();
    return json(
        switch (this) {
          case MESSAGES -> "{'content':%s,'usage':{'input_tokens':3,'output_tokens':4}}";
          case RESPONSES -> "{'output':%s,'usage':{'input_tokens':3,'output_tokens':4}}";
          case CHAT ->
              "{'choices':[{'message':{'tool_calls':%s}}],'usage':{'prompt_tokens':3,'completion_tokens':4}}";
        },
        parts);
  }

  private JsonNode item(int i, ToolCall call) {
    String id = "call_" + i;
    return tree(
        switch (this) {
          case MESSAGES ->
              json(
                  "{'type':'tool_use','id':%s,'name':%s,'input':%s}",
                  id, call.name(), tree(call.arguments()));
          case RESPONSES ->
              json(
                  "{'type':'function_call','id':%s,'call_id':%s,'name':%s,'arguments':%s}",
                  "fc_" + i, id, call.name(), call.arguments());
          case CHAT ->
              json(
                  "{'type':'function','id':%s,'function':{'name':%s,'arguments':%s}}",
                  id, call.name(), call.arguments());
        });
  }

  private static String pieces(String template, int index, ToolCall call) {
    int[] points = call.arguments().codePoints().toArray();
    int size = Math.max(7, points.length / 50);
    return IntStream.iterate(0, at -> at < points.length, at -> at + size)
        .mapToObj(at ->
            event(template, index, new String(points, at, Math.min(size, points.length - at))))
        .collect(joining());
  }

  static JsonNode tree(String json) {
    return Json.MAPPER.readTree(json);
  }
}
