package org.countersign.cli.demo;

import java.util.List;
import java.util.Optional;
import org.countersign.core.Refusal;
import org.countersign.core.brief.Brief;
import org.countersign.core.brief.Briefs;
import org.countersign.core.brief.ClassRules;

/**
 * What the demo's bot tells the model: labelled lines, a blank line, then the brief.
 *
 * @param brief the brief, followed by the findings of the last round
 */
record Prompt(List<String> header, String brief) {
  static Prompt of(String text) {
    String[] parts = text.split("\n\n", 2);
    return new Prompt(parts[0].lines().toList(), parts.length > 1 ? parts[1] : "");
  }

  List<String> values(String label) {
    String prefix = label + ": ";
    return header.stream()
        .filter(line -> line.startsWith(prefix))
        .map(line -> line.substring(prefix.length()))
        .toList();
  }

  boolean isForWorker() {
    return values("Role").contains("worker");
  }

  /** The longest start that reads as a brief, since findings follow no format. */
  Optional<Brief> order() {
    int attempts = 200;
    for (int end = brief.length(); end > 0 && attempts > 0; attempts--) {
      try {
        return Optional.of(Briefs.parse(brief.substring(0, end), "the brief", ClassRules.ANY_TEAM));
      } catch (Refusal notYet) {
        end = brief.lastIndexOf("\n\n", end - 1);
      }
    }
    return Optional.empty();
  }
}
