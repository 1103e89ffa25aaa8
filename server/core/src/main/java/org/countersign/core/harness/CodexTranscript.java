package org.countersign.core.harness;

import static java.util.stream.Collectors.joining;

import java.util.Optional;
import org.countersign.core.sandbox.Output;
import org.countersign.core.team.Role;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Reads Codex's events. Its answer is its last message, which it does not check against the schema.
 */
final class CodexTranscript implements Transcript {
  private static final int LONGEST_TEXT = 4000;
  private static final int LONGEST_LINE = 300;

  private final EventLines out = new EventLines(this::read);
  private final PlainOutput err = new PlainOutput();
  private final BackgroundWork background = new BackgroundWork();
  private String lastMessage = "";
  private boolean completed;
  private @Nullable String failed;

  @Override
  public String accept(Output.Stream stream, byte[] bytes) {
    return stream == Output.Stream.ERR ? err.accept(bytes) : out.accept(bytes);
  }

  @Override
  public String flush() {
    return out.endLine() + err.flush();
  }

  @Override
  public boolean hasResult() {
    return completed || failed != null;
  }

  @Override
  public WorkerReport worker(int exitCode, byte @Nullable [] resultFile) {
    return failure(exitCode)
        .map(WorkerReport::failed)
        .orElseGet(() -> FinalText.worker(lastMessage, resultFile));
  }

  @Override
  public ReviewReport judgement(Role role, int exitCode, byte @Nullable [] resultFile) {
    return failure(exitCode)
        .<ReviewReport>map(ReviewReport.Missing::new)
        .orElseGet(() -> FinalText.review(role, lastMessage, resultFile));
  }

  private Optional<String> failure(int exitCode) {
    if (failed != null) {
      return Optional.of("Codex failed: " + failed);
    }
    if (exitCode != 0) {
      return Optional.of(err.failure("Codex", exitCode));
    }
    return completed ? background.lost("Codex") : Optional.of("Codex ended without a result.");
  }

  private String read(JsonNode event) {
    String text =
        switch (text(event, "/type")) {
          case "item.started" -> started(event.path("item"));
          case "item.completed" -> finished(event.path("item"));
          case "error" -> BotText.line(text(event, "/message"), LONGEST_LINE);
          case "turn.completed" -> {
            completed = true;
            yield "Codex finished.";
          }
          case "turn.failed" -> {
            failed = BotText.line(text(event, "/error/message"), LONGEST_TEXT);
            yield "Codex stopped.";
          }
          default -> "";
        };
    return text.isEmpty() ? "" : text + "\n";
  }

  private String started(JsonNode item) {
    if (text(item, "/type").equals("mcp_tool_call")) {
      return BotText.line(
          "> mcp__%s__%s: %s"
              .formatted(text(item, "/server"), text(item, "/tool"), item.path("arguments")),
          LONGEST_LINE);
    }
    if (!text(item, "/type").equals("command_execution")) {
      return "";
    }
    background.started(text(item, "/id"), text(item, "/command"));
    return BotText.line("> " + text(item, "/command"), LONGEST_LINE);
  }

  private String finished(JsonNode item) {
    if (!completed) {
      background.ended(text(item, "/id"));
    }
    return switch (text(item, "/type")) {
      case "agent_message" -> {
        lastMessage = text(item, "/text");
        yield BotText.cut(lastMessage, LONGEST_TEXT);
      }
      case "command_execution" ->
          BotText.excerpt(
                  text(item, "/aggregated_output").lines(), item.path("exit_code").asInt(0) != 0)
              .collect(joining("\n"));
      case "mcp_tool_call" ->
          BotText.excerpt(
                  (text(item, "/result/content/0/text") + text(item, "/error/message")).lines(),
                  text(item, "/status").equals("failed"))
              .collect(joining("\n"));
      case "file_change" ->
          BotText.line(
              "> Edit: "
                  + item.path("changes")
                      .valueStream()
                      .map(change -> text(change, "/path"))
                      .collect(joining(", ")),
              LONGEST_LINE);
      case "error" -> BotText.line(text(item, "/message"), LONGEST_LINE);
      default -> "";
    };
  }

  private static String text(JsonNode node, String pointer) {
    return node.at(pointer).stringValue("");
  }
}
