package org.countersign.core.memory;

import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.countersign.core.Refusal;
import org.countersign.core.brief.PathRules;
import org.countersign.core.team.DataClass;
import org.countersign.core.text.Printable;

/**
 * What one version of a knowledge page says.
 *
 * @param paths globs of the files that it is about
 */
public record PageText(String title, String text, DataClass dataClass, List<String> paths) {
  public static final int LONGEST_TITLE = 120;
  public static final int LONGEST_TEXT = 50_000;
  private static final int MOST_PATHS = 20;
  private static final Pattern CONFLICT = Pattern.compile("(?m)^(<{7}|>{7}) version [0-9]+$");

  /** From what somebody typed or saved. Refuses what cannot be a page. */
  public static PageText typed(String title, String text, DataClass dataClass, List<String> paths) {
    String heading = Printable.storable(title).strip().replaceAll("\\s+", " ");
    String body =
        Printable.storable(text)
            .replaceFirst("^\\uFEFF", "")
            .replaceAll("\\r\\n?", "\n")
            .stripTrailing();
    if (heading.isEmpty() || heading.length() > LONGEST_TITLE) {
      throw Refusal.badInput(
          "bad-page",
          "A page needs a title of 1 to %d characters.".formatted(LONGEST_TITLE),
          "Say in a few words what it is about.");
    }
    if (body.isEmpty() || body.length() > LONGEST_TEXT) {
      throw Refusal.badInput(
          "bad-page",
          "A page needs a text of 1 to %d characters.".formatted(LONGEST_TEXT),
          "Give each topic a page of its own.");
    }
    if (CONFLICT.matcher(body).find()) {
      throw Refusal.badInput(
          "bad-page",
          "The text still holds the marks of two edits that collided.",
          "Keep what is right, and delete the lines that mark the two versions.");
    }
    if (paths.size() > MOST_PATHS) {
      throw Refusal.badInput(
          "bad-page",
          "A page names at most %d paths.".formatted(MOST_PATHS),
          "Name their folder, as in src/orders/**.");
    }
    List<String> globs = paths.stream().filter(Objects::nonNull).map(Printable::storable).toList();
    return new PageText(heading, body, dataClass, PathRules.typed(globs).patterns());
  }

  /** A bot's note, whose first line or sentence is its title. */
  public static PageText ofNote(String note, DataClass dataClass) {
    String[] parts = note.strip().split("\n", 2);
    String first = parts[0].replaceFirst("^#+\\s+", "").strip();
    return parts.length > 1 && first.length() <= LONGEST_TITLE
        ? typed(first, parts[1].strip(), dataClass, List.of())
        : typed(
            Printable.clip(first.split("(?<=[.!?])\\s", 2)[0], LONGEST_TITLE),
            note.strip(),
            dataClass,
            List.of());
  }

  /** For the scanner, whose line numbers are then those of the text. */
  public String whole() {
    return String.join("\n", text, title, String.join("\n", paths));
  }
}
