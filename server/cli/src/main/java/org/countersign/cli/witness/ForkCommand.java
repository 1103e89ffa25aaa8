package org.countersign.cli.witness;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.countersign.cli.authority.OfTeam;
import org.countersign.cli.evidence.VerifyCommand;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.cli.ledger.Downloaded;
import org.countersign.cli.witness.WitnessCommand.OfWitnesses;
import org.countersign.core.Refusal;
import org.countersign.core.ledger.TrustedKeys;
import org.countersign.core.witness.AlarmView;
import org.countersign.core.witness.Fork;
import org.countersign.core.witness.ForkVerification;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code peer fork}. */
@Command(
    name = "fork",
    description = "See, check and settle the alarms about ledgers that have forked.",
    subcommands = {
      ForkCommand.ListAlarms.class,
      ForkCommand.Export.class,
      ForkCommand.Verify.class,
      ForkCommand.Settle.class
    })
public final class ForkCommand {
  @Command(name = "list", description = "List the alarms. Exits 1 while one is open.")
  static final class ListAlarms extends OfWitnesses {
    ListAlarms(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      List<AlarmView> alarms = list().alarms();
      output.result(
          Map.of("alarms", alarms),
          () ->
              output.table(
                  List.of("ID", "STATE", "LEDGER", "WITNESS", "FINDING"),
                  alarms.stream().map(this::row).toList(),
                  "There is no alarm."));
      return alarms.stream().anyMatch(alarm -> alarm.settled() == null) ? 1 : 0;
    }

    private List<String> row(AlarmView alarm) {
      return List.of(
          alarm.id(),
          alarm.settled() == null ? "open" : alarm.accepted() ? "accepted" : "settled",
          alarm.own() ? "ours" : alarm.peer(),
          alarm.own() ? alarm.peer() : "we",
          alarm.finding() + (alarm.proved() ? "" : " Its file alone does not prove that."));
    }
  }

  @Command(name = "export", description = "Write an alarm's two signed checkpoints to a file.")
  static final class Export extends OfTeam {
    @Parameters(paramLabel = "ID", description = "Such as F-1a2b3c4d.")
    private String id = "";

    @Option(
        names = "--out",
        required = true,
        paramLabel = "FILE",
        description = "Where to write it.")
    private String file = "";

    Export(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() throws IOException {
      Downloaded.save(invocation, api, path("/witnesses/forks/%s", id), file);
      return 0;
    }
  }

  @Command(name = "verify", description = "Check that such a file proves a fork, with no server.")
  static final class Verify implements Callable<Integer> {
    private final Invocation invocation;

    @Parameters(paramLabel = "FILE", description = "The file, or - for standard input.")
    private String file = "";

    @Option(
        names = "--key",
        required = true,
        paramLabel = "KEYFILE",
        description =
            "A file that holds what `ledger key --all` prints for the ledger that forked.")
    private String keyFile = "";

    Verify(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      if (file.equals("-") && keyFile.equals("-")) {
        throw Refusal.badInput(
            "usage", "Only one file can come from standard input.", "Name a file for the others.");
      }
      UserFiles files = new UserFiles(invocation);
      TrustedKeys keys = VerifyCommand.key(files, keyFile);
      ForkVerification verdict = ForkVerification.of(files.text(file, Fork.MAX_BYTES), keys);
      Output output = invocation.output();
      output.result(
          verdict,
          () -> {
            if (verdict.valid()) {
              output.line(
                  "Proved. The key of %s signed two histories.".formatted(verdict.origin()));
              output.line("  " + verdict.finding());
            } else {
              output.line("NOT proved.");
              output.section("Problems", verdict.problems());
            }
          });
      return verdict.valid() ? 0 : 1;
    }
  }

  @Command(name = "settle", description = "End an alarm. It needs an approver.")
  static final class Settle extends OfTeam {
    @Parameters(paramLabel = "ID", description = "Such as F-1a2b3c4d.")
    private String id = "";

    @Option(
        names = "--reason",
        required = true,
        paramLabel = "TEXT",
        description = "Why, for whoever reads the ledger later.")
    private String reason = "";

    @Option(
        names = "--accept",
        description =
            "Cosign the peer's new history from now on. Default: only the one from before the fork.")
    private boolean accept;

    Settle(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      AlarmView alarm =
          api.post(
              path("/witnesses/forks/%s/settle", id),
              Map.of("reason", reason, "accept", accept),
              AlarmView.class);
      output.result(
          alarm, () -> output.line("%s is settled. %s".formatted(alarm.id(), next(alarm))));
      return 0;
    }

    private static String next(AlarmView alarm) {
      if (alarm.own()) {
        return "%s cosigns again once it has settled its own alarm.".formatted(alarm.peer());
      }
      return "The team cosigns the history of %s %s the fork."
          .formatted(alarm.peer(), alarm.accepted() ? "from after" : "from before");
    }
  }
}
