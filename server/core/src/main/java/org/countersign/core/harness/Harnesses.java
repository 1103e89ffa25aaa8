package org.countersign.core.harness;

import java.util.Optional;
import org.countersign.core.Refusal;
import org.countersign.core.team.BotSpec;
import org.countersign.core.team.Harness;
import org.countersign.core.text.Printable;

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

  /** The release that this bot runs. */
  public static Optional<String> version(BotSpec bot) {
    return Optional.ofNullable(bot.handling().version()).or(() -> version(bot.harness()));
  }

  /** Returns the text if it names one exact release, since npm would take a range or a URL too. */
  public static String checkedVersion(String text) {
    if (!text.matches("[0-9]{1,9}(\\.[0-9]{1,9}){2}")) {
      throw Refusal.badInput(
          "bad-version",
          "%s is not one exact version.".formatted(Printable.quoted(text)),
          "Write three numbers, such as " + CLAUDE_VERSION + ".");
    }
    return text;
  }

  public static HarnessAdapter adapter(Harness harness) {
    return switch (harness) {
      case CLAUDE -> new ClaudeAdapter();
      case CODEX -> new CodexAdapter();
      case COMMAND -> new CommandAdapter();
    };
  }
}
