package org.countersign.cli.backup;

import java.util.List;
import java.util.Map;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.core.backup.MasterKeys;
import picocli.CommandLine.Command;

/** {@code keys}. */
@Command(
    name = "keys",
    description = "See and rotate the master keys, which wrap all secrets in the database.",
    subcommands = {KeysCommand.Show.class, KeysCommand.Rotate.class})
public final class KeysCommand {
  @Command(name = "list", description = "List the wrapping keys, and what still needs each.")
  static final class Show extends BackupCommand.Operating {
    Show(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      return print(output, api.get("/keys", MasterKeys.class));
    }
  }

  @Command(
      name = "rotate",
      description = "Make new wrapping keys, and wrap the stored secrets and the teams' keys anew.")
  static final class Rotate extends BackupCommand.Operating {
    Rotate(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      return print(output, api.post("/keys/rotate", Map.of(), MasterKeys.class));
    }
  }

  private static int print(Output output, MasterKeys list) {
    output.result(
        list,
        () ->
            output.table(
                List.of("PURPOSE", "KEY", "STATE", "NEEDED BY"),
                list.keys().stream()
                    .map(key ->
                        List.of(
                            key.purpose(),
                            key.id(),
                            key.current() ? "current" : "retired",
                            key.neededBy().isEmpty()
                                ? "no row"
                                : String.join(", ", key.neededBy())))
                    .toList(),
                "There are no keys yet."));
    return 0;
  }
}
