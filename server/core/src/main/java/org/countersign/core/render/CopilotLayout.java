package org.countersign.core.render;

import java.util.ArrayList;
import java.util.List;

/**
 * GitHub Copilot: a custom agent for each bot, which has the rules too, as it may not see others.
 */
record CopilotLayout() implements Layout {
  /** Its limit is 30,000 characters. The rest is for fences, CRLF and what people add. */
  private static final int ROOM = 26_000;

  @Override
  public boolean holdsReading() {
    return true;
  }

  @Override
  public List<String> enforces() {
    return List.of("A bot that only reads gets no tool that writes or runs a command.");
  }

  @Override
  public List<String> cannot() {
    return List.of(
        "No file of the repository gives it a sandbox or a list of hosts.",
        "No file is hidden from a bot, and no command is denied.");
  }

  @Override
  public List<RenderedFile> settings(Guidance guidance, List<LocalBot> bots) {
    return List.of(
        RenderedFile.of(
            RenderedFile.COPILOT,
            Region.guarded(
                "copilot", "Read `AGENTS.md` in the repository's root, and keep to its rules.")));
  }

  @Override
  public List<RenderedFile> agent(Guidance guidance, LocalBot bot) {
    String role = guidance.role(bot);
    List<String> parts = split(bot.limits() + "\n" + guidance.rules(), ROOM - role.length());
    String head =
        "name: %s\ndescription: %s\ntools: [read, search%s]"
            .formatted(bot.agent(), bot.description(), bot.onlyReads() ? "" : ", edit, execute");
    List<RenderedFile> files = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      String onward =
          i + 1 < parts.size()
              ? "\nThis goes on in `%s`. Read that before you start.".formatted(part(bot, i + 1))
              : "";
      Region rules = Region.guarded("limits", parts.get(i) + onward);
      files.add(
          i > 0
              ? RenderedFile.of(part(bot, i), rules)
              : RenderedFile.of(
                  ".github/agents/" + bot.agent() + ".agent.md",
                  Region.guarded(Region.FRONT_MATTER, head),
                  new Region("role", false, role),
                  rules));
    }
    return files;
  }

  private static String part(LocalBot bot, int index) {
    return ".github/countersign/%s.%s.md".formatted(bot.agent(), index + 1);
  }

  /** At the end of a line, or where one line is too long, of a word. */
  private static List<String> split(String text, int room) {
    List<String> parts = new ArrayList<>();
    String rest = text;
    while (rest.length() > room) {
      int line = rest.lastIndexOf('\n', room - 1);
      int end = line > 0 ? line : rest.lastIndexOf(' ', room - 1);
      end = end > 1 ? end : rest.offsetByCodePoints(0, room / 2);
      parts.add(rest.substring(0, end) + "\n");
      rest = line > 0 ? rest.substring(end + 1) : "- " + rest.substring(end).stripLeading();
    }
    parts.add(rest);
    return parts;
  }
}
