package org.countersign.core.render;

import java.util.List;

/** Goose: a recipe for each bot. */
record GooseLayout() implements Layout {
  @Override
  public boolean holdsReading() {
    return false;
  }

  @Override
  public List<String> enforces() {
    return List.of(
        "A recipe turns on the developer tools, and none of the person's other extensions.");
  }

  @Override
  public List<String> cannot() {
    return List.of(
        "No file of the repository gives it a sandbox or a list of hosts.",
        "No file is hidden from a bot, and no command is denied.");
  }

  @Override
  public List<RenderedFile> settings(Guidance guidance, List<LocalBot> bots) {
    return List.of();
  }

  @Override
  public List<RenderedFile> agent(Guidance guidance, LocalBot bot) {
    // Goose reads a recipe as a Jinja template first.
    String instructions =
        (guidance.role(bot) + "\n" + bot.limits()).replaceAll("\\{(?=[{%#])", "{ ");
    String text =
        """
        version: "1.0.0"
        title: %s
        description: %s
        extensions:
          - type: builtin
            name: developer
        instructions: |
        %s
        """
            .formatted(
                bot.agent(), bot.description(), instructions.indent(2).replaceAll("(?m)^ +$", ""));
    return List.of(
        RenderedFile.of(".goose/recipes/" + bot.agent() + ".yaml", Region.guarded("agent", text)));
  }
}
