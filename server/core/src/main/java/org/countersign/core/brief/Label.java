package org.countersign.core.brief;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A line that has the form of a field's start, whether or not a field has that name.
 *
 * @param prefix the indentation and bullet before the name
 * @param level the heading's level, or 0 if the line is no heading
 */
record Label(String prefix, int level, String name, boolean colon, String value) {
  private static final Pattern HEADING =
      Pattern.compile("( {0,3}+)(#{1,6}+)(?:\\h++|$|(?=\\p{L}))(.*+)", Pattern.DOTALL);
  private static final Pattern NUMBERING = Pattern.compile("^\\d{1,2}[.)]\\h++");
  private static final Pattern NAMED =
      Pattern.compile(
          "(?<prefix>\\h*+(?:[-*+•]\\h++)?+)(?<open>[*_]{0,3}+)"
              + "(?<name>\\p{L}(?:[\\p{L}\\h_-]{0,38}\\p{L})?+)(?<close>[*_]{0,3}+)\\h*+"
              + "(?:(?<colon>[:：])(?<value>.*+))?",
          Pattern.DOTALL);
  private static final Pattern GAP = Pattern.compile("[\\h_-]++");

  static Optional<Label> of(String line) {
    Matcher heading = HEADING.matcher(line);
    if (!heading.matches()) {
      return named(line, 0).filter(label -> label.colon || label.prefix.isEmpty());
    }
    int level = heading.group(2).length();
    String text = withoutClosingHashes(Markdown.trim(heading.group(3)));
    Optional<Label> named =
        named(NUMBERING.matcher(text).replaceFirst(""), level)
            .filter(label -> label.prefix.isEmpty());
    if (heading.end(2) == heading.start(3)) {
      // Without a space it is a heading only for a field: "#include" is not one.
      return named.filter(label -> label.field().isPresent());
    }
    return named
        .filter(label -> !label.colon || label.field().isPresent() || label.isMisspelt())
        .or(() -> Optional.of(new Label("", level, text, false, "")));
  }

  Optional<Field> field() {
    return Field.named(name);
  }

  boolean isMisspelt() {
    return field().isEmpty() && Field.misspeltAs(name).isPresent();
  }

  boolean isHeading() {
    return level > 0;
  }

  private static Optional<Label> named(String line, int level) {
    Matcher match = NAMED.matcher(line);
    if (!match.matches()) {
      return Optional.empty();
    }
    String name = GAP.matcher(match.group("name")).replaceAll(" ");
    boolean colon = match.group("colon") != null;
    String value = colon ? match.group("value") : "";
    if (value.startsWith("//") || value.startsWith(":")) {
      return Optional.empty(); // https://… or Class::method
    }
    String emphasis = match.group("close").isEmpty() ? match.group("open") : "";
    if (value.startsWith(emphasis)) {
      value = value.substring(emphasis.length());
    } else if (value.stripTrailing().endsWith(emphasis)) {
      value = value.substring(0, value.lastIndexOf(emphasis));
    }
    return Optional.of(new Label(match.group("prefix"), level, name, colon, Markdown.trim(value)));
  }

  private static String withoutClosingHashes(String text) {
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == '#') {
      end--;
    }
    return text.startsWith(" ", end - 1) ? Markdown.trim(text.substring(0, end)) : text;
  }
}
