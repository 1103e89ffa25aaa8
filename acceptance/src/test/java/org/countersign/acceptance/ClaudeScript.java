package org.countersign.acceptance;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.countersign.cli.standin.Call;
import org.countersign.cli.standin.Reply;

/**
 * A model's answers to Claude Code: as worker it replaces one line, and as reviewer it looks for
 * that.
 */
public record ClaudeScript(String file, String oldLine, String newLine)
    implements Function<Call, Reply> {
  /** Turns a bot of a {@link SampleTeam} into Claude Code. */
  public static void cast(Map<String, Object> bot) {
    bot.remove("command");
    bot.putAll(Map.of("harness", "claude", "provider", "main", "model", "claude-sonnet-5-6"));
  }

  @Override
  public Reply apply(Call call) {
    boolean reviewer = call.prompt().contains("# Your role: reviewer");
    if (!reviewer) {
      return switch (call.toolResults()) {
        case 0 ->
            Reply.tool(
                "Edit",
                Map.of(
                    "file_path",
                    "/workspace/" + file,
                    "old_string",
                    oldLine,
                    "new_string",
                    newLine));
        case 1 ->
            Reply.tool(
                "StructuredOutput",
                Map.of("status", "done", "summary", "The line is replaced.", "flags", List.of()));
        default -> Reply.text("Done.");
      };
    }
    return switch (call.toolResults()) {
      case 0 -> Reply.tool("Bash", Map.of("command", "git rev-parse HEAD; git diff base"));
      case 1 -> {
        // The verdict rests on what the CLI really saw in its sandbox.
        Matcher head = Pattern.compile("[0-9a-f]{40}").matcher(call.lastToolResult());
        boolean good = head.find() && call.lastToolResult().contains("+" + newLine);
        yield Reply.tool(
            "StructuredOutput",
            Map.of(
                "verdict",
                good ? "approve" : "changes",
                "commit",
                good ? head.group() : "",
                "findings",
                List.of(),
                "flags",
                List.of()));
      }
      default -> Reply.text("Done.");
    };
  }
}
