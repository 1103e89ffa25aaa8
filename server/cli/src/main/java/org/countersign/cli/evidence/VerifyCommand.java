package org.countersign.cli.evidence;

import java.util.concurrent.Callable;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.Refusal;
import org.countersign.core.evidence.EvidenceVerifier;
import org.countersign.core.evidence.Verification;
import org.countersign.core.ledger.TrustedKeys;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code verify}. */
@Command(name = "verify", description = "Check an evidence file, with no server.")
public final class VerifyCommand implements Callable<Integer> {

  private final Invocation invocation;

  @Parameters(paramLabel = "EVIDENCE", description = "The file, or - for standard input.")
  private String file = "";

  @Option(
      names = "--key",
      required = true,
      paramLabel = "KEYFILE",
      description = "A file that holds what `ledger key` or `ledger key --all` prints.")
  private String keyFile = "";

  VerifyCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    Verification verification = verify(invocation, file, keyFile);
    Output output = invocation.output();
    output.result(verification, () -> print(output, verification));
    return verification.valid() ? 0 : 1;
  }

  /** Reads the two files, and judges the one by the other. */
  public static Verification verify(Invocation invocation, String file, String keyFile) {
    if (file.equals("-") && keyFile.equals("-")) {
      throw Refusal.badInput(
          "usage", "Both files cannot come from standard input.", "Name a file for one of them.");
    }
    UserFiles files = new UserFiles(invocation);
    TrustedKeys key = key(files, keyFile);
    // One byte past the limit lets the verifier say that it is too large.
    return EvidenceVerifier.verify(files.start(file, EvidenceVerifier.MAX_BYTES + 1), key);
  }

  public static void print(Output output, Verification verification) {
    if (verification.valid()) {
      output.line("Valid. The evidence is for the commit %s.".formatted(verification.commit()));
      verification.story().forEach(line -> output.line("  " + line));
    } else {
      output.line("NOT valid.");
      output.section("Problems", verification.problems());
    }
  }

  public static TrustedKeys key(UserFiles files, String keyFile) {
    String text = files.text(keyFile, TrustedKeys.MAX_BYTES);
    try {
      return TrustedKeys.parse(text);
    } catch (Refusal e) {
      throw Refusal.badInput(e.code(), UserFiles.label(keyFile) + ": " + e.reason(), e.remedy());
    }
  }
}
