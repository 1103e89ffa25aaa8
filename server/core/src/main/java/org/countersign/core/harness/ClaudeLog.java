package org.countersign.core.harness;

import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Turns one of Claude Code's events into short lines for people. */
final class ClaudeLog {
  private static final int LONGEST_TEXT = 4000;
  private static final int LONGEST_LINE = 300;

  private ClaudeLog() {}

  /** Each line ends in a line break. Empty for an event that says nothing to a person. */
  static String describe(JsonNode event) {
    Stream<String> lines =
        switch (text(event, "type")) {
          case "system" -> Stream.of(system(event));
          case "assistant" -> blocks(event).map(ClaudeLog::said);
          case "user" -> blocks(event).flatMap(ClaudeLog::toolResult);
          case "result" -> Stream.of(result(event));
          default -> Stream.empty();
        };
    return lines
        .filter(line -> !line.isEmpty())
        .map(line -> line + "\n")
        .collect(Collectors.joining());
  }

  private static Stream<JsonNode> blocks(JsonNode event) {
    return event.at("/message/content").valueStream();
  }

  private static String system(JsonNode event) {
    String line =
        switch (text(event, "subtype")) {
          case "init" -> "Claude Code started with the model " + text(event, "model") + ".";
          case "api_retry" ->
              "The model call failed (%s). Trying again."
                  .formatted((text(event, "error_status") + " " + text(event, "error")).strip());
          case "compact_boundary" -> "The conversation was compacted.";
          default -> "";
        };
    return BotText.line(line, LONGEST_LINE);
  }

  private static String said(JsonNode block) {
    return switch (text(block, "type")) {
      case "text" -> BotText.cut(text(block, "text"), LONGEST_TEXT);
      case "tool_use" ->
          BotText.line(
              "> " + text(block, "name") + ": " + subject(block.path("input")), LONGEST_LINE);
      default -> "";
    };
  }

  private static String subject(JsonNode input) {
    return Stream.of("command", "file_path")
        .map(member -> text(input, member))
        .filter(subject -> !subject.isEmpty())
        .findFirst()
        .orElseGet(input::toString);
  }

  private static Stream<String> toolResult(JsonNode block) {
    if (!text(block, "type").equals("tool_result")) {
      return Stream.empty();
    }
    JsonNode content = block.path("content");
    Stream<String> parts =
        content.isString()
            ? Stream.of(content.asString())
            : content.valueStream().map(part -> text(part, "text"));
    return BotText.excerpt(parts.flatMap(String::lines), block.path("is_error").asBoolean(false));
  }

  private static String result(JsonNode event) {
    boolean failed = event.path("is_error").asBoolean(false);
    return "Claude Code %s in turn %d."
        .formatted(failed ? "stopped" : "finished", event.path("num_turns").asInt(0));
  }

  private static String text(JsonNode node, String member) {
    JsonNode value = node.path(member);
    return value.isValueNode() && !value.isNull() ? value.asString("") : "";
  }
}
