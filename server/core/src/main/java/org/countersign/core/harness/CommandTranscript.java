package org.countersign.core.harness;

import java.util.List;
import org.countersign.core.harness.WorkerReport.Status;
import org.countersign.core.sandbox.Output;
import org.countersign.core.team.Role;
import org.jspecify.annotations.Nullable;

/** A program's output as it printed it, and its result file. */
final class CommandTranscript implements Transcript {
  private static final String PROGRAM = "The bot's command";

  private final PlainOutput out = new PlainOutput();
  private final PlainOutput err = new PlainOutput();

  @Override
  public String accept(Output.Stream stream, byte[] bytes) {
    return (stream == Output.Stream.OUT ? out : err).accept(bytes);
  }

  @Override
  public String flush() {
    return out.flush() + err.flush();
  }

  @Override
  public WorkerReport worker(int exitCode, byte @Nullable [] resultFile) {
    WorkerReport report =
        BotResult.ofFile(resultFile)
            .map(BotResult::asWorker)
            .orElse(new WorkerReport(Status.DONE, "", List.of()));
    // Scripts often exit 1 after saying that they cannot go on.
    if (exitCode == 0 || report.status() == Status.QUESTION || report.status() == Status.BLOCKED) {
      return report;
    }
    return new WorkerReport(Status.FAILED, err.failure(PROGRAM, exitCode), report.flags());
  }

  @Override
  public ReviewReport judgement(Role role, int exitCode, byte @Nullable [] resultFile) {
    if (exitCode != 0) {
      return new ReviewReport.Missing(err.failure(PROGRAM, exitCode));
    }
    return BotResult.ofFile(resultFile)
        .map(said -> said.asReview(role))
        .orElse(new ReviewReport.Missing("The reviewer wrote no verdict to COUNTERSIGN_RESULT."));
  }
}
