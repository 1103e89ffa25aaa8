package org.countersign.cli.standin;

import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * What a harness asked the model.
 *
 * @param prompt the text of the user's messages, without the system prompt and tool results
 * @param toolResults how many tool results the conversation holds so far
 * @param lastToolResult the newest of them; empty if there is none
 * @param tools the names of the tools on offer, or the type of one that has none
 * @param effort the reasoning effort that it asks for; empty if it names none
 */
public record Call(
    String model,
    String prompt,
    int toolResults,
    String lastToolResult,
    List<String> tools,
    String effort) {
  public Call(
      String model, String prompt, int toolResults, String lastToolResult, List<String> tools) {
    this(model, prompt, toolResults, lastToolResult, tools, "");
  }

  static Call of(JsonNode request) {
    List<String> prompt = new ArrayList<>();
    List<String> results = new ArrayList<>();
    for (JsonNode message : request.path("messages")) {
      if (message.path("role").asString("").equals("tool")) {
        results.add(String.join("\n", texts(message.path("content"))));
      }
      if (!message.path("role").asString("").equals("user")) {
        continue;
      }
      prompt.addAll(texts(message.path("content")));
      for (JsonNode block : message.path("content")) {
        if (block.path("type").asString("").equals("tool_result")) {
          results.add(String.join("\n", texts(block.path("content"))));
        }
      }
    }
    for (JsonNode item : request.path("input")) {
      if (item.has("output")) {
        results.add(String.join("\n", texts(item.path("output"))));
      } else {
        prompt.addAll(texts(item.path("content")));
      }
    }
    return new Call(
        request.path("model").asString(""),
        String.join("\n", prompt),
        results.size(),
        results.isEmpty() ? "" : results.getLast(),
        request
            .path("tools")
            .valueStream()
            .map(tool -> tool.has("function") ? tool.path("function") : tool)
            .map(tool -> tool.path(tool.has("name") ? "name" : "type").asString(""))
            .toList(),
        request
            .at(request.has("input") ? "/reasoning/effort" : "/output_config/effort")
            .asString(request.path("reasoning_effort").asString("")));
  }

  private static List<String> texts(JsonNode content) {
    if (content.isString()) {
      return List.of(content.asString());
    }
    return content
        .valueStream()
        .filter(block -> block.has("text"))
        .map(block -> block.path("text").asString(""))
        .toList();
  }
}
