package org.countersign.cli.authority;

import picocli.CommandLine.Option;

/** {@code --reason}. */
final class ReasonOption {
  @Option(
      names = "--reason",
      required = true,
      paramLabel = "TEXT",
      description = "Why, for whoever reads the ledger later.")
  String text = "";
}
