package org.countersign.core.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.countersign.core.Json;
import org.countersign.core.harness.BotResult.Parsed;
import org.countersign.core.harness.WorkerReport.Status;
import org.countersign.core.sandbox.Output;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Reads Claude Code's stream-json: one event a line, and last of all the result. */
final class ClaudeTranscript implements Transcript {
  static final int LONGEST_EVENT = 4 << 20;

  private static final int LONGEST_QUOTE = 1000;
  private static final String OUT_OF_TURNS =
      "Claude Code used all its turns. Split the brief, or allow the bot more turns.";

  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private final PlainOutput err = new PlainOutput();
  private JsonNode result = MissingNode.getInstance();

  @Override
  public String accept(Output.Stream stream, byte[] bytes) {
    if (stream == Output.Stream.ERR) {
      return err.accept(bytes);
    }
    StringBuilder log = new StringBuilder();
    int start = 0;
    for (int i = 0; i < bytes.length; i++) {
      if (bytes[i] == '\n') {
        keep(bytes, start, i);
        log.append(endLine());
        start = i + 1;
      }
    }
    keep(bytes, start, bytes.length);
    return log.toString();
  }

  @Override
  public String flush() {
    return endLine() + err.flush();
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
    // A summary may well quote some API's {"status": ...}, so the text must offer more than that.
    return returned(resultFile, said -> said.status().isPresent() && said.json().has("summary"))
        .map(BotResult::asWorker)
        .orElseGet(() ->
            new WorkerReport(
                Status.DONE, BotText.cut(finalText(), BotResult.LONGEST_SUMMARY), List.of()));
  }

  @Override
  public ReviewReport review(int exitCode, byte @Nullable [] resultFile) {
    if (outOfTurns()) {
      return new ReviewReport.Limited(OUT_OF_TURNS);
    }
    Optional<String> failure = failure(exitCode);
    if (failure.isPresent()) {
      return new ReviewReport.Missing(failure.get());
    }
    return returned(resultFile, said -> said.json().has("verdict"))
        .map(BotResult::asReview)
        .orElseGet(() -> new ReviewReport.Missing("The reviewer ended without a verdict."));
  }

  /** The structured output, or else the file, or else the one fitting object in the final text. */
  private Optional<BotResult> returned(byte @Nullable [] resultFile, Predicate<Parsed> fits) {
    JsonNode structured = result.path("structured_output");
    if (structured.isObject()) {
      return Optional.of(new Parsed(structured));
    }
    List<Parsed> inText =
        EmbeddedJson.in(finalText()).stream().map(Parsed::new).filter(fits).distinct().toList();
    return BotResult.ofFile(resultFile)
        .or(() -> inText.size() == 1 ? Optional.of(inText.getFirst()) : Optional.empty());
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
        : Optional.empty();
  }

  private String finalText() {
    return result.path("result").asString("");
  }

  private void keep(byte[] bytes, int from, int to) {
    line.write(bytes, from, Math.min(to - from, LONGEST_EVENT - line.size()));
  }

  private String endLine() {
    boolean tooLong = line.size() == LONGEST_EVENT;
    String text = line.toString(UTF_8);
    line.reset();
    if (tooLong) {
      return "(An event of 4 MiB or more was left out.)\n";
    }
    try {
      JsonNode event = Json.MAPPER.readTree(text);
      if (event.path("type").asString("").equals("result")) {
        result = event;
      }
      return ClaudeLog.describe(event);
    } catch (JacksonException e) {
      return BotText.line(text, LONGEST_QUOTE) + "\n";
    }
  }
}
