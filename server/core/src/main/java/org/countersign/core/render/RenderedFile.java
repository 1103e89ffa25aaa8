package org.countersign.core.render;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.countersign.core.text.Printable;

/**
 * What we put into one file: regions, or else settings.
 *
 * @param text the whole file, where people have nothing of their own in it
 */
public record RenderedFile(
    String path, List<Region> regions, List<JsonSetting> settings, String text) {
  static final String AGENTS = "AGENTS.md";
  static final String CLAUDE = "CLAUDE.md";
  static final String CLAUDE_SETTINGS = ".claude/settings.json";
  static final String CODEX_SETTINGS = ".codex/config.toml";
  static final String COPILOT = ".github/copilot-instructions.md";

  /** The files that people have too. All others are named after a bot. */
  static final List<String> SHARED =
      List.of(AGENTS, CLAUDE, CLAUDE_SETTINGS, CODEX_SETTINGS, COPILOT);

  /** Where the files of bots lie. */
  static final List<String> FOLDERS =
      List.of(
          ".claude/agents",
          ".codex/agents",
          ".github/agents",
          ".github/countersign",
          ".goose/recipes");

  private static final Pattern OF_A_BOT =
      Pattern.compile("(.*)/countersign-[a-z0-9-]+(?:\\.agent|\\.[0-9]+)?\\.(?:md|toml|yaml)");

  public RenderedFile {
    // It may come from a server, which gets no say over any other file.
    if (!isOurs(path)) {
      throw new IllegalArgumentException("No pack is rendered to " + Printable.quoted(path));
    }
  }

  static RenderedFile of(String path, Region... regions) {
    Fences fences = Fences.read(path, "");
    for (Region region : regions) {
      fences = fences.with(region);
    }
    return new RenderedFile(path, List.of(regions), List.of(), fences.text());
  }

  static RenderedFile ofSettings(String path, List<JsonSetting> settings) {
    JsonSettings json = new JsonSettings(path, "", List.of());
    json.merge(settings);
    return new RenderedFile(path, List.of(), settings, json.text());
  }

  static boolean isOurs(String path) {
    Matcher bot = OF_A_BOT.matcher(path);
    return SHARED.contains(path) || (bot.matches() && FOLDERS.contains(bot.group(1)));
  }
}
