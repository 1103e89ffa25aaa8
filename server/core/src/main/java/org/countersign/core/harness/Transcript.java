package org.countersign.core.harness;

import java.util.List;
import org.countersign.core.sandbox.Output;
import org.countersign.core.team.Role;
import org.jspecify.annotations.Nullable;

/** Follows one run's output in bounded memory, then says what the bot reported. Not thread-safe. */
public interface Transcript {
  /** A larger result file is refused, so a caller need read only one byte more than this. */
  int LARGEST_RESULT = 1 << 20;

  /** The text to add to the log for this chunk. Often empty. */
  String accept(Output.Stream stream, byte[] bytes);

  /**
   * The text that was still waiting for more. Call it after the run, before asking for a report.
   */
  String flush();

  /** Whether a CLI has given its last word, so that only its exit is still to come. */
  default boolean hasResult() {
    return false;
  }

  WorkerReport worker(int exitCode, byte @Nullable [] resultFile);

  default ReviewReport review(int exitCode, byte @Nullable [] resultFile) {
    return judgement(Role.REVIEW, exitCode, resultFile);
  }

  /** The report of a bot whose role {@linkplain Role#judges judges}. */
  ReviewReport judgement(Role role, int exitCode, byte @Nullable [] resultFile);

  /** The flags in a result file. They reach a person even if the run came to nothing else. */
  static List<String> flagsIn(byte @Nullable [] resultFile) {
    return BotResult.ofFile(resultFile).map(BotResult::flags).orElse(List.of());
  }
}
