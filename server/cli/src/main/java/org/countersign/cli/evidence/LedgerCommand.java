package org.countersign.cli.evidence;

import picocli.CommandLine.Command;

/** {@code ledger}. */
@Command(name = "ledger", description = "Look at a team's ledger.", subcommands = KeyCommand.class)
public final class LedgerCommand {}
