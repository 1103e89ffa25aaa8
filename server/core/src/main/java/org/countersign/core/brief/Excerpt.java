package org.countersign.core.brief;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.countersign.core.text.Place;

/**
 * One of several briefs in a text, each of which starts at a line {@code Task: NAME}.
 *
 * @param start that line
 * @param lines the rest, up to the next
 */
public record Excerpt(String name, Place start, List<String> lines) {
  /** What comes before the first is left out. The text must be normalised. */
  public static List<Excerpt> split(String text, String fileName) {
    List<Line> lines = Markdown.lines(text, fileName);
    List<Line> fences = lines.stream().filter(line -> line.kind() == Line.Kind.FENCE).toList();
    List<String> raw = new ArrayList<>(List.of(text.split("\n", -1)));
    if (!fences.isEmpty() && lines.stream().allMatch(line -> name(line).isEmpty())) {
      // Models like to put all of it in one code block.
      raw.set(fences.getFirst().place().line() - 1, "");
      raw.set(fences.getLast().place().line() - 1, "");
      lines = Markdown.lines(String.join("\n", raw), fileName);
    }
    List<Line> starts = lines.stream().filter(line -> name(line).isPresent()).toList();
    List<Excerpt> excerpts = new ArrayList<>();
    for (int i = 0; i < starts.size(); i++) {
      Line start = starts.get(i);
      int end = i + 1 < starts.size() ? starts.get(i + 1).place().line() - 1 : raw.size();
      excerpts.add(
          new Excerpt(
              name(start).orElseThrow(),
              start.place(),
              List.copyOf(raw.subList(start.place().line(), end))));
    }
    return excerpts;
  }

  /** The words of its Depends. */
  public List<String> depends() {
    return dependsField().map(Ordering::words).orElse(List.of());
  }

  /**
   * The brief without its Depends, after blank lines, so that a refusal names the text's own line.
   */
  public String brief() {
    List<String> kept = new ArrayList<>(lines);
    dependsField()
        .ifPresent(field ->
            field.lines().forEach(line -> kept.set(line.place().line() - start.line() - 1, "")));
    return inPlace(kept);
  }

  private Optional<Section> dependsField() {
    return Outline.of(Markdown.lines(inPlace(lines), start.file())).get(Field.DEPENDS);
  }

  private String inPlace(List<String> text) {
    return "\n".repeat(start.line()) + String.join("\n", text);
  }

  private static Optional<String> name(Line line) {
    return Label.of(line.text())
        .filter(label -> line.kind() == Line.Kind.TEXT && label.colon() && label.prefix().isEmpty())
        .filter(label -> label.field().equals(Optional.of(Field.TASK)))
        .map(label -> Quotes.strip(label.value()));
  }
}
