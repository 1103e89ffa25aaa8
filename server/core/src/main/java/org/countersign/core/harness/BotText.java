package org.countersign.core.harness;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.core.text.Printable;

/** Makes a bot's text short and storable, and takes its colour codes out. */
final class BotText {
  private static final Pattern COLOUR = Pattern.compile("\\x1B\\[[0-9;]{0,32}m");
  private static final Pattern SPACE = Pattern.compile("\\s+");

  private static final int EXCERPT_LINES = 8;
  private static final int LONGEST_LINE = 300;

  private BotText() {}

  /** The first lines of a tool's result, with a margin that says whether it failed. */
  static Stream<String> excerpt(Stream<String> result, boolean failed) {
    List<String> lines = result.filter(line -> !line.isBlank()).toList();
    int more = lines.size() - EXCERPT_LINES;
    return Stream.concat(
            lines.stream().limit(EXCERPT_LINES).map(line -> cut(line, LONGEST_LINE)),
            more > 0 ? Stream.of("… and %d more".formatted(more)) : Stream.empty())
        .map(line -> (failed ? "! " : "  ") + line);
  }

  static String cut(String text, int longest) {
    return Printable.clip(Printable.storable(COLOUR.matcher(text).replaceAll("")).strip(), longest);
  }

  static String line(String text, int longest) {
    return cut(SPACE.matcher(text).replaceAll(" "), longest);
  }
}
