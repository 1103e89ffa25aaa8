package org.countersign.core.team;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.countersign.core.text.Place;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;

/**
 * Refuses lines that are indented with tabs or no-break spaces, which look like spaces and give the
 * file another structure. Inside a block scalar or quotes they are content.
 */
final class Indentation {
  private static final Pattern NOT_SPACES = Pattern.compile(" *+(\\h)\\h*+[^#]");

  private static final Pattern NO_BREAK = Pattern.compile("[ -]*+(?:\\w++:|(?<=-))[\\h&&[^ \\t]]");

  private final String fileName;
  private final List<String> lines;
  private int checked;

  Indentation(String text, String fileName) {
    this.fileName = fileName;
    this.lines = text.lines().toList();
  }

  /** Checks the lines that the parser has passed since the last event. */
  void checkUpTo(Event event) {
    int start = event.getStartMark().map(Mark::getLine).orElse(0) + 1;
    while (checked < start) {
      checked++;
      check(checked);
    }
    if (event instanceof ScalarEvent scalar && !scalar.isPlain()) {
      // A block scalar ends at the start of the line after it.
      int last =
          event.getEndMark().map(end -> end.getLine() + Math.min(1, end.getColumn())).orElse(0);
      checked = Math.max(checked, last);
    }
  }

  void check(int line) {
    String text = line < 1 || line > lines.size() ? "" : lines.get(line - 1);
    if (NO_BREAK.matcher(text).lookingAt()) {
      throw new Place(fileName, line)
          .refusal(
              "bad-yaml",
              "a no-break space follows the colon or dash, as in text copied from a page.",
              "Replace it with a plain space.");
    }
    Matcher indent = NOT_SPACES.matcher(text);
    if (indent.lookingAt()) {
      String what = indent.group(1).equals("\t") ? "tab" : "no-break space";
      throw new Place(fileName, line)
          .refusal(
              "bad-indentation",
              "YAML allows no %s at the start of line %d: indent with spaces."
                  .formatted(what, line),
              "Replace each %s there with plain spaces.".formatted(what));
    }
  }
}
