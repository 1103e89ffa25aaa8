package org.countersign.core.harness;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.countersign.core.team.Role;
import org.jspecify.annotations.Nullable;

/**
 * What a model reported without structured output: the result file, or else the one fitting object
 * in its last words.
 */
final class FinalText {
  private FinalText() {}

  static WorkerReport worker(String text, byte @Nullable [] resultFile) {
    // A summary may well quote some API's {"status": ...}, so the text must offer more than that.
    return returned(
            text, resultFile, said -> said.status().isPresent() && said.json().has("summary"))
        .map(BotResult::asWorker)
        .orElseGet(() ->
            new WorkerReport(
                WorkerReport.Status.DONE, BotText.cut(text, BotResult.LONGEST_SUMMARY), List.of()));
  }

  static ReviewReport review(Role role, String text, byte @Nullable [] resultFile) {
    return returned(
            text, resultFile, said -> said.json().has(role == Role.SECURITY ? "checks" : "verdict"))
        .map(said -> said.asReview(role))
        .orElseGet(() -> new ReviewReport.Missing("The reviewer ended without a verdict."));
  }

  private static Optional<BotResult> returned(
      String text, byte @Nullable [] resultFile, Predicate<BotResult.Parsed> fits) {
    List<BotResult.Parsed> inText =
        EmbeddedJson.in(text).stream().map(BotResult.Parsed::new).filter(fits).distinct().toList();
    return BotResult.ofFile(resultFile)
        .or(() -> inText.size() == 1 ? Optional.of(inText.getFirst()) : Optional.empty());
  }
}
