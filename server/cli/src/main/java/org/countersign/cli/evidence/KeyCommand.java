package org.countersign.cli.evidence;

import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.LedgerKey;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.invocation.Invocation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ledger key}. */
@Command(name = "key", description = "Print the key that verifies the team's evidence.")
final class KeyCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Mixin private final TeamOption team = new TeamOption();

  @Option(
      names = "--commits",
      description = "Print the key of its commits instead, as a line for git's allowed signers.")
  private boolean commits;

  KeyCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    ApiClient api = ApiClient.of(invocation);
    LedgerKey key = LedgerKey.of(api, team.resolve(api));
    String line = commits ? "*@countersign.invalid " + key.commitKey() : key.key();
    invocation.output().result(key, () -> invocation.output().line(line));
    return 0;
  }
}
