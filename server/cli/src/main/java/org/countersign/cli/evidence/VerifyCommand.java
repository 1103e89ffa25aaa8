package org.countersign.cli.evidence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.evidence.EvidenceVerifier;
import org.countersign.core.evidence.Verification;
import org.countersign.core.ledger.TrustedKeys;
import org.countersign.core.signature.SshKey;
import org.countersign.core.witness.WitnessKey;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code verify}. */
@Command(name = "verify", description = "Check an evidence file, or commits, with no server.")
public final class VerifyCommand implements Callable<Integer> {

  private final Invocation invocation;

  @Parameters(
      paramLabel = "EVIDENCE",
      description =
          "The file, or - for standard input. With --repo: a range, such as origin/main..HEAD.")
  private String file = "";

  @Option(
      names = "--key",
      required = true,
      paramLabel = "KEYFILE",
      description =
          "A file that holds what `ledger key` or `ledger key --all` prints. With --repo, it can be repeated.")
  private List<String> keyFiles = new ArrayList<>();

  @Option(
      names = "--signers",
      paramLabel = "FILE",
      description = "The approvers' SSH public keys. Each approval must be signed by one of them.")
  private @Nullable String signersFile;

  @Option(
      names = "--html",
      arity = "0..1",
      fallbackValue = "-",
      paramLabel = "FILE",
      description = "Write the verdict as one printable page. Default: to standard output.")
  private @Nullable String page;

  @Mixin private final WitnessOption witnesses = new WitnessOption();

  @ArgGroup(exclusive = false)
  private @Nullable RangeCheck range;

  VerifyCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    Output output = invocation.output();
    if (Stream.of(
                Stream.of(file, signersFile, range == null ? null : range.woufSigners()),
                keyFiles.stream(),
                witnesses.given())
            .flatMap(names -> names)
            .filter("-"::equals)
            .count()
        > 1) {
      throw Refusal.badInput(
          "usage", "Only one file can come from standard input.", "Name a file for the others.");
    }
    if (range != null) {
      return verifyRange(range);
    }
    // As with any option that takes one value, the last one counts.
    String keyFile = keyFiles.getLast();
    if ("-".equals(page) && output.isJson()) {
      throw Refusal.badInput(
          "usage", "--json and --html both want standard output.", "Name a file after --html.");
    }
    UserFiles files = new UserFiles(invocation);
    if (page != null
        && !page.equals("-")
        && Stream.of(file, keyFile)
            .map(invocation::resolve)
            .anyMatch(invocation.resolve(page)::equals)) {
      throw Refusal.badInput(
          "usage",
          "The page would overwrite %s.".formatted(page),
          "Name another file after --html.");
    }
    TrustedKeys key = key(files, keyFile);
    Set<SshKey> signers = signersFile == null ? Set.of() : SignersFile.read(files, signersFile);
    byte[] evidence = evidence(files, file);
    Verification verification =
        EvidenceVerifier.verify(evidence, key, signers, witnesses.keys(files));
    if (page != null) {
      String html = VerdictPage.of(verification, Sha256.hex(evidence));
      if (page.equals("-")) {
        output.exact(html);
        return verification.valid() ? 0 : 1;
      }
      files.replace(page, html.getBytes(UTF_8));
    }
    output.result(verification, () -> print(output, verification));
    return verification.valid() ? 0 : 1;
  }

  private int verifyRange(RangeCheck check) {
    if (page != null) {
      throw Refusal.badInput(
          "usage", "--html is for one evidence file.", "Leave it out, or use --json.");
    }
    UserFiles files = new UserFiles(invocation);
    // As one file, so that a key which any of them revokes is revoked.
    TrustedKeys keys =
        TrustedKeys.parse(
            keyFiles.stream()
                .flatMap(each -> key(files, each).lines().stream())
                .collect(joining("\n")));
    Set<SshKey> signers = signersFile == null ? Set.of() : SignersFile.read(files, signersFile);
    List<WitnessKey> demanded = witnesses.keys(files);
    return check.run(
        invocation, file, note -> EvidenceVerifier.verify(note, keys, signers, demanded));
  }

  /** Reads the two files, and judges the one by the other. */
  public static Verification verify(Invocation invocation, String file, String keyFile) {
    UserFiles files = new UserFiles(invocation);
    return EvidenceVerifier.verify(evidence(files, file), key(files, keyFile));
  }

  /** One byte past the limit lets the verifier say that it is too large. */
  private static byte[] evidence(UserFiles files, String file) {
    return files.start(file, EvidenceVerifier.MAX_BYTES + 1);
  }

  public static void print(Output output, Verification verification) {
    if (verification.valid()) {
      output.line("Valid. The evidence is for the commit %s.".formatted(verification.commit()));
      verification.story().forEach(line -> output.line("  " + line));
      output.section(
          "On record",
          verification.record().stream().map(fact -> fact.name() + ": " + fact.value()).toList());
      output.section("Not proved", verification.doesNotProve());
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
