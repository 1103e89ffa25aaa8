package org.countersign.core.brief;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.countersign.core.Refusal;
import org.countersign.core.text.Printable;

/** Reads a field that lists paths or hosts. It refuses what could be two entries or a remark. */
final class ListValue {
  private static final String SEPARATORS = ",;，、";
  private static final Pattern RUN_TOGETHER =
      Pattern.compile("(?:[*/:]|\\.\\p{Alpha}\\p{Alnum}{0,9}+)\\h|\\h[`#]");

  private ListValue() {}

  static List<Line> entries(Section section) {
    List<Line> entries = new ArrayList<>();
    boolean afterBlank = false;
    boolean continued = true;
    for (Line line : section.lines()) {
      String text = Markdown.withoutTrailingComment(line.text());
      if (line.kind() == Line.Kind.FENCE || text.isEmpty()) {
        afterBlank = true;
        continue;
      }
      String item = Markdown.item(text).orElse(null);
      List<Line> found = item == null ? null : split(line.with(item));
      if (found == null) {
        if (afterBlank && !continued && text.chars().anyMatch(c -> Markdown.isSpace((char) c))) {
          break; // a paragraph after the list, and whatever it lists in turn
        }
        found = split(line.with(text));
        if (!continued && line.kind() == Line.Kind.TEXT && isSentence(text, found)) {
          throw unclear(line.with(text));
        }
      }
      entries.addAll(found);
      afterBlank = false;
      continued = SEPARATORS.indexOf(text.charAt(text.length() - 1)) >= 0;
    }
    boolean none = entries.size() == 1 && entries.getFirst().text().equalsIgnoreCase("none");
    return none ? List.of() : entries;
  }

  private static boolean isSentence(String text, List<Line> entries) {
    return entries.stream().anyMatch(entry -> entry.text().contains(" "))
        && !Quotes.opens(text.charAt(0));
  }

  private static List<Line> split(Line line) {
    String text = line.text();
    if (text.startsWith("[") && text.indexOf(']') == text.length() - 1) {
      text = text.substring(1, text.length() - 1);
    }
    List<Line> entries = new ArrayList<>();
    boolean afterQuote = false;
    int at = 0;
    while (at < text.length()) {
      char c = text.charAt(at);
      if (SEPARATORS.indexOf(c) >= 0 || Markdown.isSpace(c)) {
        afterQuote &= Markdown.isSpace(c);
        at++;
      } else if (Quotes.opens(c)) {
        int end = Quotes.end(text, at);
        if (end < 0) {
          throw unclear(line);
        }
        entries.add(line.with(text.substring(at + 1, end)));
        afterQuote = true;
        at = end + 1;
      } else {
        int end = endOfEntry(text, at);
        String entry = Markdown.trim(text.substring(at, end));
        if (afterQuote || RUN_TOGETHER.matcher(entry).find()) {
          throw unclear(line);
        }
        entries.add(line.with(entry));
        at = end;
      }
    }
    return entries;
  }

  // A comma in braces stays, so that *.{ts,tsx} is judged whole.
  private static int endOfEntry(String text, int start) {
    boolean inBraces = false;
    for (int at = start; at < text.length(); at++) {
      char c = text.charAt(at);
      if (!inBraces && SEPARATORS.indexOf(c) >= 0) {
        return at;
      }
      inBraces = c == '{' || (inBraces && c != '}');
    }
    return text.length();
  }

  private static Refusal unclear(Line line) {
    return line.place()
        .refusal(
            "unclear-list",
            "%s is not a plain list.".formatted(Printable.quoted(line.text())),
            "Separate entries with commas, put a name with spaces in backticks, and move remarks"
                + " to Scope.");
  }
}
