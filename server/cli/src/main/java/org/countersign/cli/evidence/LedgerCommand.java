package org.countersign.cli.evidence;

import org.countersign.cli.ledger.AuditCommand;
import org.countersign.cli.ledger.CheckpointCommand;
import org.countersign.cli.ledger.ExportCommand;
import org.countersign.cli.ledger.FollowCommand;
import org.countersign.cli.ledger.ListEntriesCommand;
import org.countersign.cli.ledger.ShowEntryCommand;
import org.countersign.cli.ledger.VerifyExportCommand;
import picocli.CommandLine.Command;

/** {@code ledger}. */
@Command(
    name = "ledger",
    description = "Search, export and verify a team's ledger.",
    subcommands = {
      ListEntriesCommand.class,
      ShowEntryCommand.class,
      FollowCommand.class,
      CheckpointCommand.class,
      ExportCommand.class,
      VerifyExportCommand.class,
      AuditCommand.class,
      KeyCommand.class
    })
public final class LedgerCommand {}
