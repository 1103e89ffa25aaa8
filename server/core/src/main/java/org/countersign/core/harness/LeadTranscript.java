package org.countersign.core.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.countersign.core.sandbox.Output;
import org.countersign.core.team.Harness;
import org.countersign.core.team.Role;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Follows a lead's output: as a log, like any bot's, and as the answer that a person reads. */
public final class LeadTranscript implements Transcript {
  public static final int LONGEST_ANSWER = 20_000;

  private final Harness harness;
  private final Transcript log;
  private final EventLines events = new EventLines(this::read);
  private final PlainOutput printed = new PlainOutput();
  private final StringBuilder said = new StringBuilder();

  /** The pieces of a text that is not whole yet. A model call that is tried again drops them. */
  private final StringBuilder saying = new StringBuilder();

  public LeadTranscript(Harness harness) {
    this.harness = harness;
    log = Harnesses.adapter(harness).transcript();
  }

  /** Any thread may ask. */
  public synchronized String answer() {
    return BotText.cut(said.toString() + saying, LONGEST_ANSWER);
  }

  @Override
  public synchronized String accept(Output.Stream stream, byte[] bytes) {
    if (stream == Output.Stream.OUT && harness == Harness.COMMAND) {
      add(said, printed.accept(bytes));
    } else if (stream == Output.Stream.OUT) {
      return events.accept(bytes);
    }
    return log.accept(stream, bytes);
  }

  @Override
  public synchronized String flush() {
    return events.endLine() + log.flush();
  }

  @Override
  public boolean hasResult() {
    return log.hasResult();
  }

  @Override
  public WorkerReport worker(int exitCode, byte @Nullable [] resultFile) {
    return log.worker(exitCode, resultFile);
  }

  @Override
  public ReviewReport judgement(Role role, int exitCode, byte @Nullable [] resultFile) {
    return new ReviewReport.Missing("A lead gives no verdict.");
  }

  private String read(JsonNode event) {
    switch (event.path("type").stringValue("")) {
      case "stream_event" -> {
        if (event.at("/event/type").stringValue("").equals("message_start")) {
          saying.setLength(0);
        }
        add(saying, event.at("/event/delta/text").stringValue(""));
      }
      case "assistant" -> {
        // Claude Code tells of a failed call as if the model had said it.
        if (!event.hasNonNull("error")) {
          event.at("/message/content").forEach(block -> paragraph(block.path("text")));
        }
      }
      case "item.completed" -> {
        if (event.at("/item/type").stringValue("").equals("agent_message")) {
          paragraph(event.at("/item/text"));
        }
      }
      default -> {}
    }
    return isToolResult(event) ? "" : log.accept(Output.Stream.OUT, (event + "\n").getBytes(UTF_8));
  }

  /** A result is a copy of the team's records, which their erasure would not find in this log. */
  private static boolean isToolResult(JsonNode event) {
    String type = event.path("type").stringValue("");
    return type.equals("user")
        || (type.equals("item.completed")
            && event.at("/item/type").stringValue("").equals("mcp_tool_call"));
  }

  private void paragraph(JsonNode text) {
    if (!text.stringValue("").isBlank()) {
      saying.setLength(0);
      add(said, text.stringValue().strip() + "\n\n");
    }
  }

  private static void add(StringBuilder to, String text) {
    if (to.length() <= LONGEST_ANSWER) {
      to.append(text);
    }
  }
}
