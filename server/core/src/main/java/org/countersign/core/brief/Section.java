package org.countersign.core.brief;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.countersign.core.text.Place;

/** The lines of one field. The first is what follows its name, and may be blank. */
record Section(Field field, List<Line> lines) {
  Place place() {
    return lines.getFirst().place();
  }

  String prose() {
    return Markdown.trim(lines.stream().map(Line::text).collect(Collectors.joining("\n")));
  }

  /** The first line that says something, without bullet, quotes or emphasis. */
  Optional<Line> value() {
    return lines.stream()
        .filter(line -> line.kind() != Line.Kind.FENCE)
        .map(line -> line.with(Markdown.withoutTrailingComment(line.text())))
        .filter(line -> !line.isBlank())
        .findFirst()
        .map(line -> line.with(Quotes.strip(Markdown.item(line.text()).orElse(line.text()))));
  }

  /** One item for each bullet with all that hangs under it, and one for each other line. */
  List<String> items() {
    List<StringBuilder> items = new ArrayList<>();
    int bulletIndent = -1;
    boolean afterBlank = false;
    for (Line line : lines) {
      if (!line.isBlank()) {
        int indent = Markdown.indent(line.text());
        Optional<String> item = Markdown.item(line.text());
        boolean hangs =
            bulletIndent >= 0 && (indent > bulletIndent + 1 || (item.isEmpty() && !afterBlank));
        if (!items.isEmpty() && (hangs || line.kind() != Line.Kind.TEXT)) {
          items.getLast().append('\n').append(line.text().stripTrailing());
        } else {
          items.add(new StringBuilder(item.orElse(line.text())));
          bulletIndent = item.isPresent() ? indent : -1;
        }
      }
      afterBlank = line.isBlank();
    }
    return items.stream()
        .map(item -> Markdown.trim(item.toString()))
        .filter(item -> !item.isEmpty())
        .toList();
  }
}
