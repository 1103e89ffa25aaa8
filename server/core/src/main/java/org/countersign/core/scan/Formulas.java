package org.countersign.core.scan;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cells of a table that a spreadsheet would run. Comma, semicolon and tab all end a cell. */
final class Formulas {
  private static final Pattern FORMULA =
      Pattern.compile(
          "=(?![=\\s,;\"]|\\z)|= {1,8}\\w|=\"\"|[+@-][\\w.+*-]{0,40}+(?:\\(|\\|)(?<![+-]\\()");
  private static final Pattern REACHES_OUT =
      Pattern.compile(
          "(?i)\\w\\|[^!\\n]{1,200}+!|(?:HYPERLINK|WEBSERVICE|IMPORT[A-Z]{3,5}|IMAGE|DDE|EXEC|CALL) ?\\(");
  private static final int LONGEST = 400;

  private boolean quoted;
  private boolean justClosed;
  private boolean atStart = true;

  void search(Window window, int from, int to) {
    for (int at = from; at < to; at++) {
      char c = window.charAt(at);
      boolean closed = justClosed;
      justClosed = false;
      if (c == '"' && (quoted || atStart || closed)) {
        justClosed = quoted;
        atStart &= !quoted;
        quoted = !quoted;
      } else if (!quoted && (c == ',' || c == ';' || c == '\t' || c == '\n')) {
        atStart = true;
      } else if (atStart && c > ' ') {
        atStart = false;
        if ("=+-@".indexOf(c) >= 0 && window.match(FORMULA, at) != null) {
          report(window, at);
        }
      }
    }
  }

  private void report(Window window, int start) {
    String ends = quoted ? "\n" : "\n,;\t";
    int end = start + 1;
    while (end < start + LONGEST && ends.indexOf(window.charAt(end)) < 0) {
      end++;
    }
    Matcher outward = window.matcher(REACHES_OUT, start, end);
    window.report(Rule.CSV_FORMULA, outward.find() ? Severity.HIGH : Severity.MEDIUM, start, end);
  }
}
