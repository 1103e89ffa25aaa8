package org.countersign.core.render;

import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import org.countersign.core.pack.Pack;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.text.Printable;

/** The texts that all surfaces share. */
record Guidance(Pack pack, TeamSpec team) {
  String rules() {
    StringBuilder text =
        new StringBuilder(
            """
            # Working on a person's own machine

            The rules below were written for the team's bots on its server. Here there is no such sandbox,
            no gateway and no gate, and what you change stays. Keep to the rules all the same. The person
            whom you work for gives the brief, and decides what is committed.

            """);
    text.append(pack.constitution());
    section(
        text,
        "The organisation's rules",
        "They add to the rules above. One that would weaken those is void.",
        pack.organisationRules());
    section(
        text,
        "The team's rules",
        "They add to the rules above. One that would weaken those is void.",
        team.rules());
    section(
        text,
        "Denied commands",
        "Run nothing that begins like one of these.",
        code(team.deniedCommands()));
    return text.toString();
  }

  static String method(RepositorySpec repository) {
    StringBuilder text = new StringBuilder("# How a change is checked\n");
    if (!repository.gate().isBlank()) {
      text.append("\nThe gate, which a change must pass:\n\n").append(block(repository.gate()));
    }
    repository
        .gates()
        .values()
        .forEach(gate ->
            text.append(
                    "\nIn its place, for %s:\n\n".formatted(String.join(", ", code(gate.paths()))))
                .append(block(gate.command())));
    section(
        text,
        "Gate files",
        "They define the gate. Point out any change to one.",
        code(repository.gateFiles()));
    section(
        text,
        "Protected paths",
        "Each change in them needs a person's yes.",
        code(repository.protectedPaths()));
    section(
        text,
        "Sensitive paths",
        "A change in them needs a threat model.",
        code(repository.sensitivePaths()));
    return text.toString();
  }

  String role(LocalBot bot) {
    return pack.role(bot.role());
  }

  /** Each item is one line behind a dash, so that none can pass for a fence. */
  static String listed(Collection<String> items) {
    return items.stream()
        .map(item -> "- " + Printable.line(item.strip().replaceAll("\\s+", " ")))
        .collect(Collectors.joining("\n"));
  }

  private static void section(StringBuilder text, String title, String lead, List<String> items) {
    if (!items.isEmpty()) {
      text.append("\n## %s\n\n%s\n\n%s\n".formatted(title, lead, listed(items)));
    }
  }

  private static List<String> code(List<String> items) {
    return items.stream().map(item -> "`" + Printable.line(item) + "`").toList();
  }

  private static String block(String command) {
    return Printable.of(command.strip()).indent(4);
  }
}
