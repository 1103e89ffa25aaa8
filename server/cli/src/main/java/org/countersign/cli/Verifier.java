package org.countersign.cli;

import java.util.List;
import org.countersign.cli.evidence.VerifyCommand;
import org.countersign.cli.ledger.VerifyExportCommand;
import picocli.CommandLine.Command;

/**
 * The auditor's jar: the commands that check evidence and ledgers, and none that calls a server.
 */
@Command(
    name = "countersign",
    description = "Check evidence and exported ledgers, with no server.",
    footer = "%nExit status: 0 valid, 1 not valid, 2 wrong input, 3 it could not run.")
public final class Verifier {
  private Verifier() {}

  public static void main(String[] arguments) {
    new Dispatch(new Verifier(), List.of(VerifyCommand.class, Ledger.class)).runAndExit(arguments);
  }

  @Command(
      name = "ledger",
      description = "Check an exported ledger.",
      subcommands = VerifyExportCommand.class)
  static final class Ledger {}
}
