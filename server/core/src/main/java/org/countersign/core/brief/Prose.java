package org.countersign.core.brief;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.countersign.core.team.DataClass;

/** Free text that is on its way into a brief. */
public final class Prose {
  private Prose() {}

  /** So that none of its lines starts a field. */
  public static String escaped(String text) {
    return Markdown.escape(text);
  }

  /** The highest that any line names, however the rest reads. An unknown one is refused. */
  public static Optional<DataClass> dataClass(String text, String fileName) {
    List<Line> lines =
        Markdown.lines(text, fileName).stream().filter(line -> !line.isBlank()).toList();
    DataClass highest = null;
    for (int i = 0; i < lines.size(); i++) {
      Line line = lines.get(i);
      Label label = Label.of(line.text()).orElse(null);
      if (line.kind() == Line.Kind.TEXT
          && label != null
          && label.field().equals(Optional.of(Field.DATA_CLASS))) {
        List<Line> field = new ArrayList<>(List.of(line.with(label.value())));
        field.addAll(lines.subList(i + 1, Math.min(i + 2, lines.size())));
        DataClass named = BriefReader.dataClass(new Section(Field.DATA_CLASS, field));
        highest = highest == null || named.isAbove(highest) ? named : highest;
      }
    }
    return Optional.ofNullable(highest);
  }

  /** Its objective's first line if it names one, or else its own. */
  public static String title(String text) {
    List<String> lines = text.lines().map(Markdown::trim).filter(line -> !line.isEmpty()).toList();
    for (int i = 0; i < lines.size(); i++) {
      Label label = Label.of(lines.get(i)).orElse(null);
      if (label != null && label.field().equals(Optional.of(Field.OBJECTIVE))) {
        return label.value().isEmpty() && i + 1 < lines.size() ? lines.get(i + 1) : label.value();
      }
    }
    return lines.isEmpty() ? "" : lines.getFirst().replaceFirst("^#++\\h*+", "");
  }
}
