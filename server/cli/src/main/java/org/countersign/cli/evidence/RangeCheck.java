package org.countersign.cli.evidence;

import java.time.ZoneId;
import java.util.List;
import java.util.function.Function;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.Refusal;
import org.countersign.core.evidence.Coverage;
import org.countersign.core.evidence.Coverage.Status;
import org.countersign.core.evidence.RangeVerifier;
import org.countersign.core.evidence.Verification;
import org.countersign.core.signature.AllowedSigners;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code verify --repo}. */
final class RangeCheck {
  @Option(
      names = "--repo",
      required = true,
      paramLabel = "PATH",
      description = "Check a range of this clone's commits, by the evidence in its git notes.")
  private String repository = "";

  @Option(
      names = "--every-commit",
      description = "Demand evidence of people's commits too, since anybody can write any name.")
  private boolean everyCommit;

  @Option(
      names = "--wouf-signers",
      paramLabel = "FILE",
      description = "An allowed_signers file, against which WOUF's receipts are checked.")
  private @Nullable String woufSigners;

  @Nullable String woufSigners() {
    return woufSigners;
  }

  int run(Invocation invocation, String range, Function<byte[], Verification> verifier) {
    AllowedSigners signers =
        woufSigners == null ? null : signers(new UserFiles(invocation), woufSigners);
    GitHistory history = new GitHistory(invocation, repository);
    Coverage coverage =
        RangeVerifier.verify(history.commits(range), history, verifier, signers, everyCommit);
    Output output = invocation.output();
    output.result(coverage, () -> print(output, coverage));
    return coverage.valid() ? 0 : 1;
  }

  private static AllowedSigners signers(UserFiles files, String file) {
    AllowedSigners signers =
        new AllowedSigners(
            files.text(file, AllowedSigners.MAX_BYTES),
            UserFiles.label(file),
            ZoneId.systemDefault());
    if (signers.isEmpty()) {
      throw signers.passedOver().stream()
          .findFirst()
          .orElseGet(() ->
              Refusal.badInput(
                  "bad-signers",
                  UserFiles.label(file) + " holds no key.",
                  "Put the WOUF team's name and public key in it, as in allowed_signers."));
    }
    return signers;
  }

  private static void print(Output output, Coverage coverage) {
    output.table(
        List.of("COMMIT", "EVIDENCE", "AUTHOR", "SUBJECT", "COVERED BY"),
        coverage.commits().stream()
            .map(each ->
                List.of(
                    each.commit().shortId(),
                    each.status().word(),
                    each.author(),
                    each.subject(),
                    each.status() == Status.VALID ? String.valueOf(each.detail()) : ""))
            .toList(),
        "The range holds no commit.");
    output.line(
        "%s With valid evidence: %d. Without: %d. People's, by their own word: %d."
            .formatted(
                coverage.valid() ? "Valid." : "NOT valid.",
                count(coverage, Status.VALID),
                count(coverage, Status.INVALID) + count(coverage, Status.MISSING),
                count(coverage, Status.PERSON)));
    output.section("Problems", coverage.problems());
    output.section("Next", coverage.nextSteps());
  }

  private static long count(Coverage coverage, Status status) {
    return coverage.commits().stream().filter(each -> each.status() == status).count();
  }
}
