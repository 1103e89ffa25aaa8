package org.countersign.core.render;

import java.util.List;

/** The files of one surface, and what it makes of them. */
sealed interface Layout permits ClaudeLayout, CodexLayout, CopilotLayout, GooseLayout {
  static Layout of(Surface surface) {
    return switch (surface) {
      case CLAUDE -> new ClaudeLayout();
      case CODEX -> new CodexLayout();
      case COPILOT -> new CopilotLayout();
      case GOOSE -> new GooseLayout();
    };
  }

  /** Whether it can keep one bot from changing anything. */
  boolean holdsReading();

  List<String> enforces();

  List<String> cannot();

  /** Those that hold for all bots, and for the person's own session. */
  List<RenderedFile> settings(Guidance guidance, List<LocalBot> bots);

  List<RenderedFile> agent(Guidance guidance, LocalBot bot);
}
