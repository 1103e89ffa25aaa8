package org.countersign.cli.records;

import java.io.IOException;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.ledger.Downloaded;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code people export}. */
@Command(
    name = "export",
    description = "Write all that the organisation holds about one person to a file.")
public final class ExportPersonCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Parameters(
      paramLabel = "PERSON",
      description = "A name or an id. Another's needs an admin or an auditor.")
  private String person = "";

  @Option(
      names = "--out",
      required = true,
      paramLabel = "FILE",
      description = "The JSON file to write.")
  private String out = "";

  ExportPersonCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    Downloaded.save(
        invocation, ApiClient.of(invocation), ApiClient.path("/records/people/%s", person), out);
    return 0;
  }
}
