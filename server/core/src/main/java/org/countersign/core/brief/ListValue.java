package org.countersign.core.brief;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.countersign.core.Refusal;
import org.countersign.core.text.Printable;

/** Reads a field that lists paths or hosts. It refuses what could be two entries or a remark. */
final class ListValue {
  private static final String SEPARATORS = ",;，、";
  private static final Pattern RUN_TOGETHER =
      Pattern.compile("(?:[*/:]|\\.\\p{Alpha}\\p{Alnum}{0,9}+)\\h|\\h[`#]");

  // Words with only a space between them, or a word in bold.
  private static final Pattern PROSE = Pattern.compile("[^,;\\h]\\h++[^,;]|^\\*\\*\\p{L}++\\*\\*$");

  private ListValue() {}

  static List<Line> entries(Section section) {
    List<Line> entries = new ArrayList<>();
    boolean afterBlank = false;
    boolean continued = true;
    int deepestBullet = Integer.MAX_VALUE;
    for (Line raw : section.lines()) {
      Line line = raw.with(Markdown.withoutTrailingComment(raw.text()));
      if (line.kind() == Line.Kind.FENCE || line.isBlank()) {
        afterBlank = true;
        continue;
      }
      Optional<String> item = Markdown.item(line.text());
      if (item.isPresent()) {
        // Bullets that hang under another line may well list what must not be touched.
        int indent = Markdown.indent(raw.text());
        if (indent > deepestBullet) {
          throw unclear(line);
        }
        deepestBullet = indent + 1;
      } else if (!continued && line.kind() == Line.Kind.TEXT && isProse(line.text())) {
        if (afterBlank) {
          break; // a paragraph after the list, and whatever it lists in turn
        }
        throw unclear(line);
      } else if (!continued) {
        deepestBullet = -1;
      }
      entries.addAll(split(line.with(item.orElse(line.text()))));
      afterBlank = false;
      continued = SEPARATORS.indexOf(line.text().charAt(line.text().length() - 1)) >= 0;
    }
    boolean none = entries.size() == 1 && entries.getFirst().text().equalsIgnoreCase("none");
    return none ? List.of() : entries;
  }

  private static boolean isProse(String text) {
    return !Quotes.opens(text.charAt(0)) && PROSE.matcher(text).find();
  }

  static List<Line> split(Line line) {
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
