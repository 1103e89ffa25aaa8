package org.countersign.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import org.countersign.core.Json;
import org.countersign.core.export.ExportFile;
import org.countersign.core.export.ExportVerification;
import org.countersign.core.ledger.Chains;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.ledger.Entry;
import org.countersign.core.ledger.Frontier;
import org.countersign.core.ledger.Hash;
import org.countersign.core.ledger.KeyHistory;
import org.countersign.core.signature.SigningKey;
import org.countersign.runner.Folders;

/** Verifies an export of a million entries through the launcher. */
final class ExportBench {
  private static final int ENTRIES = 1_000_000;
  private static final int ENTRY_BYTES = 500;
  private static final int RUNS = 3;
  private static final SigningKey KEY = SigningKey.generate("countersign/" + UUID.randomUUID());

  private record Cost(double seconds, double mebibytes) {}

  private ExportBench() {}

  static List<Bench.Row> measure() throws IOException {
    Path folder = Files.createTempDirectory("countersign bench ");
    try {
      System.err.printf(
          "Writing an export of %d entries, and verifying it %d times%n", ENTRIES, RUNS);
      Files.writeString(folder.resolve("key"), KEY.verifierKey().toString());
      // The first call may build the command line, and is not measured.
      write(folder.resolve("export"), 1);
      verify(folder, 1);
      write(folder.resolve("export"), ENTRIES);
      double seconds = 0;
      double mebibytes = 0;
      for (int run = 0; run < RUNS; run++) {
        Cost cost = verify(folder, ENTRIES);
        seconds = Math.max(seconds, cost.seconds());
        mebibytes = Math.max(mebibytes, cost.mebibytes());
      }
      return List.of(
          Bench.Row.of("ledger verify, a million entries, slowest", seconds, 10, "s"),
          Bench.Row.of("ledger verify, a million entries, peak resident", mebibytes, 256, "MiB"));
    } finally {
      Folders.delete(folder);
    }
  }

  /**
   * Entries after the first are copies of one signed entry, each under its own index. What is
   * measured hashes their signatures and does not check them, and signing them would take minutes.
   */
  private static void write(Path file, int size) throws IOException {
    Entry first =
        sign(
            0,
            Chains.AUTHORITY,
            KeyHistory.CREATED,
            Map.of("ledger_key", KEY.verifierKey().toString()));
    String model =
        new String(sign(1, Chains.task("T-1"), "noted", Map.of("n", "#")).bytes(), UTF_8);
    String[] parts = model.split("#|(?<=\"index\":)1", -1);
    Frontier frontier = new Frontier();
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), 1 << 20)) {
      // The true header has the same length, and replaces this one.
      ExportFile.writeHeader(out, new Checkpoint(size, frontier.root()).sign(KEY));
      for (int index = 0; index < size; index++) {
        String rest = parts[1] + index + parts[2];
        byte[] entry =
            index == 0
                ? first.bytes()
                : (parts[0] + "x".repeat(ENTRY_BYTES - parts[0].length() - rest.length()) + rest)
                    .getBytes(UTF_8);
        ExportFile.writeEntry(out, entry);
        frontier.append(Hash.ofLeaf(entry));
      }
    }
    try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.WRITE)) {
      ExportFile.writeHeader(out, new Checkpoint(size, frontier.root()).sign(KEY));
    }
  }

  private static Entry sign(long index, String chain, String kind, Map<String, String> data) {
    Hash previous = index == 0 ? null : Hash.ofLeaf(new byte[0]);
    return new Entry.Draft(chain, kind, Instant.EPOCH, "server", data).sign(index, previous, KEY);
  }

  private static Cost verify(Path folder, int size) throws IOException {
    Path verdict = folder.resolve("verdict");
    long start = System.nanoTime();
    // The launcher becomes the JVM, so this is the process to watch.
    Process process =
        new ProcessBuilder(
                Installation.CHECKOUT.resolve("countersign").toString(),
                "ledger",
                "verify",
                "export",
                "--key",
                "key",
                "--json")
            .directory(folder.toFile())
            .redirectOutput(verdict.toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    double peak = 0;
    while (process.isAlive()) {
      peak = Math.max(peak, peakMebibytes(process));
      LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    assertThat(Json.read(Files.readString(verdict), ExportVerification.class).size())
        .isEqualTo(size);
    assertThat(peak).isPositive();
    return new Cost(seconds, peak);
  }

  private static double peakMebibytes(Process process) {
    try {
      return Bench.peakResidentMebibytes(process.pid());
    } catch (IOException | NoSuchElementException ended) {
      return 0;
    }
  }
}
