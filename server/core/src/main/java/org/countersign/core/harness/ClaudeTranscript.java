package org.countersign.core.harness;

import java.util.List;
import java.util.Optional;
import org.countersign.core.harness.BotResult.Parsed;
import org.countersign.core.harness.WorkerReport.Status;
import org.countersign.core.sandbox.Output;
import org.countersign.core.team.Role;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Reads Claude Code's stream-json: one event a line, and last of all the result. */
final class ClaudeTranscript implements Transcript {

  private static final int LONGEST_QUOTE = 1000;
  private static final String OUT_OF_TURNS =
      "Claude Code used all its turns. Split the brief, or allow the bot more turns.";

  private final EventLines out = new EventLines(this::read);
  private final PlainOutput err = new PlainOutput();
  private final BackgroundWork background = new BackgroundWork();
  private JsonNode result = MissingNode.getInstance();

  /** It takes another turn when a background task ends after its result. */
  private boolean working = true;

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
    return !working && background.isEmpty();
  }

  @Override
  public WorkerReport worker(int exitCode, byte @Nullable [] resultFile) {
    if (outOfTurns()) {
      return new WorkerReport(Status.LIMITED, OUT_OF_TURNS, List.of());
    }
    Optional<String> failure = failure(exitCode);
    if (failure.isPresent()) {
      return WorkerReport.failed(failure.get());
    }
    return structured()
        .map(BotResult::asWorker)
        .orElseGet(() -> FinalText.worker(finalText(), resultFile));
  }

  @Override
  public ReviewReport judgement(Role role, int exitCode, byte @Nullable [] resultFile) {
    if (outOfTurns()) {
      return new ReviewReport.Limited(OUT_OF_TURNS);
    }
    Optional<String> failure = failure(exitCode);
    if (failure.isPresent()) {
      return new ReviewReport.Missing(failure.get());
    }
    return structured()
        .map(said -> said.asReview(role))
        .orElseGet(() -> FinalText.review(role, finalText(), resultFile));
  }

  private Optional<BotResult> structured() {
    return Optional.of(result.path("structured_output"))
        .filter(JsonNode::isObject)
        .map(Parsed::new);
  }

  private boolean outOfTurns() {
    return result.path("subtype").asString("").equals("error_max_turns");
  }

  private Optional<String> failure(int exitCode) {
    // A failed model call has the subtype "success", so only is_error tells.
    if (result.path("is_error").asBoolean(false)) {
      String cause = finalText().isBlank() ? result.at("/errors/0").asString("") : finalText();
      return Optional.of(
          "Claude Code failed: "
              + BotText.line(cause.isBlank() ? "it gave no cause." : cause, LONGEST_QUOTE));
    }
    if (exitCode != 0) {
      return Optional.of(err.failure("Claude Code", exitCode));
    }
    return result.isMissingNode()
        ? Optional.of("Claude Code ended without a result.")
        : background.lost("Claude Code");
  }

  private String finalText() {
    return result.path("result").asString("");
  }

  private String read(JsonNode event) {
    if (event.path("type").asString("").equals("result")) {
      result = event;
      working = false;
    }
    String task = event.path("task_id").stringValue("");
    switch (event.path("subtype").stringValue("")) {
      case "init" -> working = true;
      case "task_started" -> background.started(task, event.path("description").stringValue(""));
      case "task_notification" -> {
        // One that is stopped after the result was given up by the CLI, and not by the model.
        if (working || event.path("status").stringValue("").matches("completed|failed")) {
          background.ended(task);
        }
      }
      default -> {}
    }
    return ClaudeLog.describe(event);
  }
}
