package org.countersign.core.scan;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The values of a manifest whose kind is Secret, in YAML or JSON, before or after the kind. */
final class KubernetesSecrets {
  private static final int SPAN = Window.REACH - 2048;
  private static final Pattern KIND =
      Pattern.compile("kind\"? ?: {0,8}[\"']?(?i:secret)[\"']?(?= {0,40}+(?:[,}#\\n]|\\z))");
  private static final Pattern EDGE = Pattern.compile("\\n---|(?:kind|apiVersion)\"? ?:");
  private static final Pattern OWN_VERSION = Pattern.compile("[\\s,]{1,200}+\"?apiVersion");
  private static final Pattern DATA =
      Pattern.compile("(?<![\\w.-])(?:data|stringData)\"? ?: {0,8}+(\\{)?");
  private static final Pattern LINE = Pattern.compile("\\n([ \\t]*+)(?=[^\\s#])");
  private static final Pattern ENTRY =
      Pattern.compile(
          "(?:\\s{1,200}+|,|#[^\\n]{0,200}+){0,40}+([\"']?[\\w.-]{1,253}+[\"']?) ?: {0,40}+(?:[|>][+-]?\\s{1,200}+)?(?:\"([^\"\\n]*+)\"|'([^'\\n]*+)'|([^\\s,}\"'][^\\n,}]*+)?)");

  private KubernetesSecrets() {}

  static List<Check> checks() {
    return List.of(Check.word("kind", KubernetesSecrets::look));
  }

  private static void look(Window window, int start) {
    Matcher kind = window.match(KIND, start);
    if (kind == null) {
      return;
    }
    // Stopping at the next manifest also keeps a file full of them linear.
    Matcher own = window.match(OWN_VERSION, kind.end());
    Matcher edge = window.matcher(EDGE, own == null ? kind.end() : own.end(), start + SPAN);
    int column = column(window, start);
    int end = edge.regionEnd();
    while (edge.find()) {
      if (!isNested(window, edge.start(), column)) {
        end = edge.start();
        break;
      }
    }
    int begin = start - 1;
    while (begin > Math.max(0, start - SPAN)
        && (!isEdge(window, begin) || isNested(window, begin, column))) {
      begin--;
    }
    Matcher data = window.matcher(DATA, begin, end);
    while (data.find()) {
      if (column(window, data.start()) != column) {
        continue;
      }
      if (data.start(1) >= 0) {
        if (staysOpen(window, data.end(), start)) {
          // A member of the data, as in a ledger's entry, is no manifest's kind.
          return;
        }
        data.region(inBraces(window, data.end(), end), end);
      } else if (column >= 0) {
        inBlock(window, data.end(), end, column);
      }
    }
  }

  /** Whether no brace closes between the two places, of which the first comes first. */
  private static boolean staysOpen(Window window, int from, int to) {
    int at = from;
    while (at < to && window.charAt(at) != '}') {
      at++;
    }
    return at == to;
  }

  private static boolean isEdge(Window window, int at) {
    return "\nka".indexOf(window.charAt(at)) >= 0 && window.match(EDGE, at) != null;
  }

  /** An owner's kind is indented beyond the Secret's own, and starts no other manifest. */
  private static boolean isNested(Window window, int edge, int column) {
    return column >= 0 && window.charAt(edge) != '\n' && column(window, edge) > column;
  }

  /** Returns where it stopped, so that no text is read twice. */
  private static int inBraces(Window window, int from, int end) {
    Matcher entry = window.matcher(ENTRY, from, end);
    while (entry.lookingAt()) {
      report(window, entry);
      entry.region(entry.end(), end);
    }
    return entry.regionStart();
  }

  /** The block ends at a line that is not indented beyond this column. */
  private static void inBlock(Window window, int from, int end, int column) {
    Matcher line = window.matcher(LINE, from, end);
    while (line.find() && line.group(1).length() > column) {
      Matcher entry = window.matcher(ENTRY, line.end(), end);
      if (entry.lookingAt()) {
        report(window, entry);
      }
    }
  }

  private static void report(Window window, Matcher entry) {
    for (int group = 2; group <= 4; group++) {
      String value = entry.group(group);
      if (value != null && value.length() >= 4 && !Values.standsIn(value)) {
        window.report(Rule.KUBERNETES_SECRET, Severity.HIGH, entry.start(1), entry.end(group));
      }
    }
  }

  /** The indentation of the key at this place, or -1 if other text stands before it. */
  private static int column(Window window, int key) {
    int at = window.charAt(key - 1) == '"' ? key - 1 : key;
    for (int column = 0; column < 200; column++) {
      char c = window.charAt(at - column - 1);
      if (c != ' ' && c != '\t' && c != '-') {
        return c == '\n' ? column : -1;
      }
    }
    return -1;
  }
}
