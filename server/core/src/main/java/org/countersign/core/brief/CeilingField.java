package org.countersign.core.brief;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.countersign.core.Refusal;
import org.countersign.core.sandbox.Ceiling;
import org.countersign.core.team.CeilingFile;
import org.countersign.core.text.Place;
import org.countersign.core.text.Printable;

/** Reads the field "Sandbox ceiling": a line for each key, such as "network: a.org, b.org". */
final class CeilingField {
  private CeilingField() {}

  static Ceiling read(Section section) {
    List<CeilingFile.Bound> bounds = new ArrayList<>();
    for (Line raw : section.lines()) {
      Line line = raw.with(Markdown.withoutTrailingComment(raw.text()));
      if (line.kind() != Line.Kind.FENCE && !line.isBlank()) {
        bounds.add(bound(line));
      }
    }
    if (bounds.isEmpty()) {
      throw unclear(section.place(), "the sandbox ceiling is empty.");
    }
    return CeilingFile.ofTask(section.place(), bounds);
  }

  private static CeilingFile.Bound bound(Line line) {
    Label label =
        Label.of(Markdown.item(line.text()).orElse(line.text()))
            .filter(found -> found.colon() && !found.value().isEmpty())
            .orElseThrow(() ->
                unclear(
                    line.place(),
                    "%s is not a key with its value.".formatted(Printable.quoted(line.text()))));
    List<String> entries =
        ListValue.split(line.with(label.value())).stream().map(Line::text).toList();
    return new CeilingFile.Bound(
        line.place(),
        label.name().toLowerCase(Locale.ROOT).replace(' ', '_'),
        entries.size() == 1 && entries.getFirst().equalsIgnoreCase("none") ? List.of() : entries);
  }

  private static Refusal unclear(Place place, String reason) {
    return place.refusal(
        "unclear-list",
        reason,
        "Write one line for each bound, such as \"- network: none\" or \"- read: src/**, docs/**\", and move remarks to Scope.");
  }
}
