package org.countersign.core.harness;

import java.util.Optional;
import org.countersign.core.team.Harness;

/** The adapter of each harness. */
public final class Harnesses {
  /** The release of Claude Code whose flags and output the adapter is tested against. */
  public static final String CLAUDE_VERSION = "2.1.358";

  /** The program's name in the folder that is mounted for Claude Code. */
  public static final String CLAUDE_PROGRAM = "claude";

  public static final String CODEX_VERSION = "0.177.3";
  public static final String CODEX_PROGRAM = "bin/codex";

  private Harnesses() {}

  /** Empty for a command, which the policy and the base commit pin. */
  public static Optional<String> version(Harness harness) {
    return switch (harness) {
      case CLAUDE -> Optional.of(CLAUDE_VERSION);
      case CODEX -> Optional.of(CODEX_VERSION);
      case COMMAND -> Optional.empty();
    };
  }

  public static HarnessAdapter adapter(Harness harness) {
    return switch (harness) {
      case CLAUDE -> new ClaudeAdapter();
      case CODEX -> new CodexAdapter();
      case COMMAND -> new CommandAdapter();
    };
  }
}
