package org.countersign.core.brief;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.countersign.core.text.Place;

/** The little Markdown that decides what a brief's line is: fences, comments, bullets, escapes. */
final class Markdown {
  private static final Pattern FENCE =
      Pattern.compile("\\h*+(?:(?:[-*+]|\\d{1,3}[.)])\\h++)?+(`{3,}+(?!.*`)|~{3,}+).*+");
  private static final Pattern BULLET =
      Pattern.compile(
          "\\h*+(?:[-*+–]\\h|[•◦▪]|-$|\\d{1,3}[.)]\\h)\\h*+(?:\\[[ xX]\\](?:\\h++|$))?+");
  private static final Pattern RULE = Pattern.compile("\\h*+(?:-{3,}+|={3,}+)\\h*+");
  private static final String COMMENT_START = "<!--";
  private static final String COMMENT_END = "-->";

  private Markdown() {}

  /** The lines with their kinds. From a block that never ends, all lines are unclosed. */
  static List<Line> lines(String text, String fileName) {
    return lines(text, fileName, true);
  }

  private static List<Line> lines(String text, String fileName, boolean comments) {
    List<String> raw = List.of(text.split("\n", -1));
    List<Line> lines = new ArrayList<>();
    while (lines.size() < raw.size()) {
      int first = lines.size();
      Matcher fence = FENCE.matcher(raw.get(first));
      int last = first;
      Line.Kind kind = Line.Kind.TEXT;
      if (fence.matches()) {
        kind = Line.Kind.CODE;
        last = find(raw, first + 1, line -> closes(trim(line), fence.group(1)));
      } else if (comments && opensComment(raw.get(first))) {
        kind = Line.Kind.COMMENT;
        last = find(raw, first, line -> line.contains(COMMENT_END));
      }
      if (last < 0) {
        kind = Line.Kind.UNCLOSED;
        last = raw.size() - 1;
      }
      for (int i = first; i <= last; i++) {
        boolean edge = kind == Line.Kind.CODE && (i == first || i == last);
        lines.add(new Line(new Place(fileName, i + 1), edge ? Line.Kind.FENCE : kind, raw.get(i)));
      }
      if (kind == Line.Kind.COMMENT) {
        lines.set(last, afterComment(lines.get(last)));
      }
    }
    return lines;
  }

  /** Puts a backslash before each line that is neither plain text nor part of a code block. */
  static String escape(String text) {
    StringJoiner escaped = new StringJoiner("\n");
    for (Line line : lines(text, "", false)) {
      boolean code = line.kind() == Line.Kind.CODE || line.kind() == Line.Kind.FENCE;
      escaped.add(!code && needsEscape(line.text()) ? "\\" + line.text() : line.text());
    }
    return escaped.toString();
  }

  static String unescape(String line) {
    return line.startsWith("\\") && needsEscape(line) ? line.substring(1) : line;
  }

  /** The text after the line's bullet or number, if it has one. */
  static Optional<String> item(String line) {
    Matcher bullet = BULLET.matcher(line);
    return bullet.lookingAt() ? Optional.of(trim(line.substring(bullet.end()))) : Optional.empty();
  }

  static boolean isRule(String line) {
    return RULE.matcher(line).matches();
  }

  static String withoutTrailingComment(String text) {
    int start = text.indexOf(COMMENT_START);
    return trim(start >= 0 && trim(text).endsWith(COMMENT_END) ? text.substring(0, start) : text);
  }

  /** Also strips the no-break and zero-width spaces that come with pasted text. */
  static String trim(String text) {
    int start = indent(text);
    int end = text.length();
    while (end > start && isSpace(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(start, end);
  }

  static int indent(String text) {
    int start = 0;
    while (start < text.length() && isSpace(text.charAt(start))) {
      start++;
    }
    return start;
  }

  static boolean isSpace(char c) {
    return Character.isWhitespace(c) || Character.isSpaceChar(c) || c == 0x200B || c == 0xFEFF;
  }

  private static boolean needsEscape(String line) {
    int start = 0;
    while (line.startsWith("\\", start)) {
      start++;
    }
    String bare = line.substring(start);
    return FENCE.matcher(bare).matches()
        || opensComment(bare)
        || isRule(bare)
        || Label.of(bare)
            .filter(label -> label.prefix().length() <= 1)
            .filter(label -> label.isHeading() || label.field().isPresent() || label.isMisspelt())
            .isPresent();
  }

  private static boolean opensComment(String line) {
    return line.startsWith(COMMENT_START, indent(line));
  }

  private static Line afterComment(Line line) {
    String rest =
        trim(line.text().substring(line.text().indexOf(COMMENT_END) + COMMENT_END.length()));
    return rest.isEmpty() ? line : new Line(line.place(), Line.Kind.TEXT, rest);
  }

  private static boolean closes(String line, String fence) {
    return line.startsWith(fence) && line.chars().allMatch(c -> c == fence.charAt(0));
  }

  private static int find(List<String> lines, int from, Predicate<String> wanted) {
    for (int i = from; i < lines.size(); i++) {
      if (wanted.test(lines.get(i))) {
        return i;
      }
    }
    return -1;
  }
}
