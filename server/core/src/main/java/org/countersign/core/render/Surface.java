package org.countersign.core.render;

import java.util.List;
import java.util.stream.Stream;
import org.countersign.core.Named;
import org.countersign.core.Refusal;
import org.countersign.core.text.Printable;

/** An agent CLI that people run on their own machines. */
public enum Surface implements Named {
  CLAUDE("Claude Code"),
  CODEX("Codex"),
  COPILOT("Copilot"),
  GOOSE("Goose");

  private final String title;

  Surface(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  /** From words with commas between them. No word stands for all. */
  public static List<Surface> parse(String words) {
    if (words.isBlank()) {
      return List.of(values());
    }
    return Stream.of(words.split(",", -1)).map(Surface::named).distinct().sorted().toList();
  }

  private static Surface named(String word) {
    return Named.parse(Surface.class, word.strip())
        .orElseThrow(() ->
            Refusal.badInput(
                "unknown-surface",
                "There is no surface %s.".formatted(Printable.quoted(word)),
                "Name claude, codex, copilot or goose."));
  }
}
