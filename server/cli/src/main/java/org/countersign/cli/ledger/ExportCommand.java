package org.countersign.cli.ledger;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.ShellWord;
import org.countersign.core.Refusal;
import org.countersign.core.export.ExportFile;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.signature.Unverifiable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ledger export}. */
@Command(name = "export", description = "Write the whole ledger to a file that verifies offline.")
public final class ExportCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Mixin private final TeamOption team = new TeamOption();

  @Option(names = "--out", required = true, paramLabel = "FILE", description = "Where to write it.")
  private String file = "";

  @Option(
      names = "--witness",
      paramLabel = "PEER",
      description =
          "End where this peer's cosignature does, for `ledger verify --witness`. Can be repeated.")
  private List<String> witnesses = new ArrayList<>();

  ExportCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    ApiClient api = ApiClient.of(invocation);
    String name = team.resolve(api);
    try (Downloaded export = new Downloaded(invocation, file)) {
      String query =
          witnesses.isEmpty() ? "" : ApiClient.path("?witness=%s", String.join(",", witnesses));
      long entries = export.fetch(api, ApiClient.path("/teams/%s/ledger/export", name) + query) - 1;
      Checkpoint checkpoint = whole(export, entries);
      Path written = export.keep();
      invocation
          .output()
          .result(
              Map.of(
                  "file",
                  written.toString(),
                  "size",
                  checkpoint.size(),
                  "root",
                  checkpoint.root().base64()),
              () -> print(name, checkpoint));
    }
    return 0;
  }

  /** A server that fails half-way may still end its answer in good order. */
  private Checkpoint whole(Downloaded export, long entries) throws IOException {
    try (InputStream in = export.read()) {
      Checkpoint checkpoint = Checkpoint.claimedBy(ExportFile.checkpointOf(in));
      if (entries < checkpoint.size()) {
        throw new Unverifiable(
            "It ends after %d of %d entries.".formatted(entries, checkpoint.size()));
      }
      return checkpoint;
    } catch (Unverifiable e) {
      throw Refusal.unavailable(
          "export-incomplete",
          "The server did not send a whole export, so %s was not written. %s"
              .formatted(file, e.getMessage()),
          "Try again. If it stays, the server's log has the cause.");
    }
  }

  private void print(String name, Checkpoint checkpoint) {
    Output output = invocation.output();
    String key = ShellWord.quote(name + ".key");
    output.line(
        "Wrote %s to %s. To check it with no server:"
            .formatted(Ticker.entries(checkpoint.size()), file));
    output.line(
        "  %s > %s"
            .formatted(invocation.command("ledger key --team " + ShellWord.quote(name)), key));
    output.line("  countersign ledger verify %s --key %s".formatted(ShellWord.quote(file), key));
  }
}
