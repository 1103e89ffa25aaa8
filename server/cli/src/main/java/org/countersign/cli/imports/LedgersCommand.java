package org.countersign.cli.imports;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.ledger.Downloaded;
import org.countersign.core.imports.EarlierLedger;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code import ledgers}. */
@Command(
    name = "ledgers",
    description = "List the ledgers that came from other installations, or save one to verify it.")
final class LedgersCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Mixin private final TeamOption team = new TeamOption();

  @Option(names = "--out", paramLabel = "FILE", description = "Save one, for `ledger verify`.")
  private @Nullable String out;

  @Option(names = "--number", paramLabel = "N", description = "Which to save. Default: the newest.")
  private @Nullable Integer number;

  LedgersCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    ApiClient api = ApiClient.of(invocation);
    String path = ApiClient.path("/teams/%s/earlier-ledgers", team.resolve(api));
    if (out != null) {
      Downloaded.save(
          invocation, api, path + "/export" + (number == null ? "" : "?number=" + number), out);
      return 0;
    }
    EarlierLedger.All all = api.get(path, EarlierLedger.All.class);
    List<List<String>> rows = new ArrayList<>();
    all.ledgers()
        .forEach(each ->
            rows.add(
                List.of(String.valueOf(rows.size() + 1), String.valueOf(each.size()), each.key())));
    Output output = invocation.output();
    output.result(
        all,
        () ->
            output.table(
                List.of("NUMBER", "ENTRIES", "KEY"), rows, "No ledger has been imported."));
    return 0;
  }
}
