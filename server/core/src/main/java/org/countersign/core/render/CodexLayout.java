package org.countersign.core.render;

import java.util.ArrayList;
import java.util.List;
import org.countersign.core.pack.Prompt;

/** Codex: a custom agent for each bot, and one sandbox for all. */
record CodexLayout() implements Layout {
  /** An agent's own sandbox_mode gives way to that of the session which starts it. */
  @Override
  public boolean holdsReading() {
    return false;
  }

  @Override
  public List<String> enforces() {
    return List.of(
        "Commands write only to the repository and to temporary folders, and reach no host.");
  }

  @Override
  public List<String> cannot() {
    return List.of(
        "It reads these settings only once the person trusts the repository.",
        "A bot gets the sandbox of the session that starts it, and the person can let a command out.",
        "No file is hidden from a bot, and no command is denied.");
  }

  @Override
  public List<RenderedFile> settings(Guidance guidance, List<LocalBot> bots) {
    List<String> lines = new ArrayList<>();
    lines.add("sandbox_mode = \"workspace-write\"");
    lines.add("sandbox_workspace_write.network_access = false");
    if (bots.isEmpty() || !bots.stream().allMatch(bot -> bot.sandbox().webSearch())) {
      lines.add("web_search = \"disabled\"");
    }
    // By default it stops after 32 KiB, and our regions come last.
    lines.add("project_doc_max_bytes = " + Prompt.LARGEST_GUIDANCE);
    return List.of(
        RenderedFile.of(
            RenderedFile.CODEX_SETTINGS, Region.guarded("sandbox", String.join("\n", lines))));
  }

  @Override
  public List<RenderedFile> agent(Guidance guidance, LocalBot bot) {
    String instructions =
        (guidance.role(bot) + "\n" + bot.limits()).replace("\\", "\\\\").replace("\"", "\\\"");
    String text =
        "name = \"%s\"\ndescription = \"%s\"\n%sdeveloper_instructions = \"\"\"\n%s\"\"\""
            .formatted(
                bot.agent(),
                bot.description(),
                bot.onlyReads() ? "sandbox_mode = \"read-only\"\n" : "",
                instructions);
    return List.of(
        RenderedFile.of(".codex/agents/" + bot.agent() + ".toml", Region.guarded("agent", text)));
  }
}
