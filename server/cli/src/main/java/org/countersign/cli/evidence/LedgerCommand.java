package org.countersign.cli.evidence;

import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.LedgerKey;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.invocation.Invocation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code ledger}. */
@Command(
    name = "ledger",
    description = "Look at a team's ledger.",
    subcommands = LedgerCommand.Key.class)
public final class LedgerCommand {
  @Command(name = "key", description = "Print the key that verifies the team's evidence.")
  static final class Key implements Callable<Integer> {
    private final Invocation invocation;

    @Mixin private final TeamOption team = new TeamOption();

    Key(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      ApiClient api = ApiClient.of(invocation);
      LedgerKey key = LedgerKey.of(api, team.resolve(api));
      invocation.output().result(key, () -> invocation.output().line(key.key()));
      return 0;
    }
  }
}
