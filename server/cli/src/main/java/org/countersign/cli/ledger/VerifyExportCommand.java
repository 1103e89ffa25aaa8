package org.countersign.cli.ledger;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.countersign.cli.evidence.VerifyCommand;
import org.countersign.cli.evidence.WitnessOption;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.Refusal;
import org.countersign.core.export.EarlierCheckpoint;
import org.countersign.core.export.ExportVerification;
import org.countersign.core.export.ExportVerifier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ledger verify}. */
@Command(name = "verify", description = "Check an exported ledger, with no server.")
public final class VerifyExportCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Parameters(paramLabel = "EXPORT", description = "The file, or - for standard input.")
  private String file = "";

  @Option(
      names = "--key",
      required = true,
      paramLabel = "KEYFILE",
      description = "A file that holds what `ledger key` prints.")
  private String keyFile = "";

  @Option(
      names = "--since",
      paramLabel = "CHECKPOINT",
      description = "An older checkpoint, evidence file or export, which the ledger must extend.")
  private @Nullable String sinceFile;

  @Option(
      names = "--signatures",
      description = "Also check each entry's own signature and its link in its chain. Far slower.")
  private boolean signatures;

  @Mixin private final WitnessOption witnesses = new WitnessOption();

  VerifyExportCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    if (Stream.concat(Stream.of(file, keyFile, sinceFile), witnesses.given())
            .filter("-"::equals)
            .count()
        > 1) {
      throw Refusal.badInput(
          "usage", "Only one file can come from standard input.", "Name a file for the others.");
    }
    UserFiles files = new UserFiles(invocation);
    ExportVerifier verifier =
        new ExportVerifier(
            VerifyCommand.key(files, keyFile),
            sinceFile == null ? null : since(files, sinceFile),
            signatures,
            witnesses.keys(files));
    ExportVerification verdict;
    try {
      verdict =
          verifier.verify(new Export(files, file), new Reports(new Ticker(invocation.output())));
    } catch (IOException e) {
      throw UserFiles.unreadable(file, e);
    }
    invocation.output().result(verdict, () -> print(verdict));
    return verdict.valid() ? 0 : 1;
  }

  private static EarlierCheckpoint since(UserFiles files, String name) {
    try (InputStream in = files.open(name)) {
      return EarlierCheckpoint.read(in, UserFiles.label(name));
    } catch (IOException e) {
      throw UserFiles.unreadable(name, e);
    }
  }

  private void print(ExportVerification verdict) {
    Output output = invocation.output();
    if (verdict.size() == null) {
      output.line("NOT valid.");
      output.section("Problems", verdict.problems());
      return;
    }
    output.line(
        "Valid. The ledger %s has %s.".formatted(verdict.origin(), Ticker.entries(verdict.size())));
    output.line(
        "  They are in order, and give the root of the signed checkpoint: " + verdict.root());
    output.line(
        verdict.signaturesChecked()
            ? "  Each entry's own signature and its link in its chain were checked too."
            : "  That signature covers them all. Their own signatures and links were not checked; --signatures does that.");
    output.line(
        verdict.sinceSize() == null
            ? "  It was compared with no older checkpoint; --since would show a rewritten past."
            : "  It extends the older checkpoint of %s."
                .formatted(Ticker.entries(verdict.sinceSize())));
    verdict
        .witnessed()
        .forEach(seen ->
            output.line(
                "  The witness %s cosigned all of it, at %s."
                    .formatted(seen.witness(), seen.time())));
    output.section("Warnings", verdict.warnings());
  }

  private record Export(UserFiles files, String name) implements ExportVerifier.Source {
    @Override
    public InputStream open() throws IOException {
      return files.open(name);
    }

    @Override
    public boolean opensAgain() {
      return !name.equals("-") && Files.isRegularFile(files.invocation().resolve(name));
    }
  }

  private static final class Reports implements ExportVerifier.Progress {
    private final Ticker ticker;
    private int passes;

    Reports(Ticker ticker) {
      this.ticker = ticker;
    }

    @Override
    public void at(long done, long total) {
      passes += done == 0 ? 1 : 0;
      ticker.tick(() ->
          String.format(
              Locale.ROOT,
              "%s %,d of %s",
              passes > 1 ? "The root is wrong. Looking for the place:" : "Checked",
              done,
              Ticker.entries(total)));
    }
  }
}
