package org.countersign.core.imports;

/** The reasons for skipping that several readers give. */
final class Why {
  static final String EMPTY = "It is empty.";
  static final String NO_COUNTERPART = "Countersign has no such setting.";
  static final String NOT_READ = "It is none of the files that are imported from this tool.";
  static final String LOOSENS =
      "It would loosen isolation. Every run has a sandbox, and reaches only what the team file lists.";
  static final String HOLDS = "Countersign works like this without a setting.";
  static final String OWN = "The team has its own value, which stays.";
  static final String ALREADY = "The team has it already.";
  static final String SCANNER = "The scanner halts on it. `countersign scan` shows where.";
  static final String OPERATOR =
      "The operator chooses what holds the sandboxes, and which images they may use.";
  static final String HARNESS = "The server installs and starts each CLI itself.";
  static final String NO_BOT = "No bot that it applies to was imported.";

  private Why() {}
}
