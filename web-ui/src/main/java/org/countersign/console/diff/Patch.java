package org.countersign.console.diff;

import static org.countersign.console.page.Words.count;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.dom.Element;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Texts;
import org.jspecify.annotations.Nullable;

/** Draws the lines of a file's patch, with each finding below the line that it names. */
final class Patch {
  private static final int LINES_AT_ONCE = 1000;

  private final List<PatchLine> lines;
  private final List<Row> rows;
  private final Map<PatchLine, PatchLine> facing = new HashMap<>();
  private final Map<Integer, List<Finding>> findings = new HashMap<>();

  Patch(String patch, List<Finding.Placed> placed) {
    lines = PatchLine.parse(patch);
    rows = Row.of(lines);
    for (Row row : rows) {
      if (row.left() != null && row.right() != null && !row.left().equals(row.right())) {
        facing.put(row.left(), row.right());
        facing.put(row.right(), row.left());
      }
    }
    Set<Integer> numbers = lines.stream().map(PatchLine::after).collect(Collectors.toSet());
    placed.forEach(each ->
        findings
            .computeIfAbsent(
                numbers.contains(each.line()) ? each.line() : 0, _ -> new ArrayList<>())
            .add(each.finding()));
  }

  Div draw(Layout layout) {
    Div patch = new Div();
    findings.getOrDefault(0, List.of()).forEach(finding -> patch.add(finding(finding)));
    patch.add(
        layout == Layout.UNIFIED
            ? new Portions<>(
                lines, LINES_AT_ONCE, Patch::left, line -> withFindings(line(line), line))
            : new Portions<>(
                rows, LINES_AT_ONCE, Patch::left, row -> withFindings(row(row), row.right())));
    return patch;
  }

  private static String left(int lines) {
    return count(lines, "Show more (%s line left)", "Show more (%s lines left)");
  }

  private Component row(Row row) {
    PatchLine left = row.left();
    if (left != null && left.before() == 0) {
      return line(left);
    }
    return Boxes.div(
        "sides",
        left == null ? Boxes.div("line absent") : line(left),
        row.right() == null ? Boxes.div("line absent") : line(row.right()));
  }

  private Component withFindings(Component drawn, @Nullable PatchLine line) {
    List<Finding> here = line == null || line.after() == 0 ? null : findings.get(line.after());
    if (here == null) {
      return drawn;
    }
    Div all = new Div(drawn);
    here.forEach(finding -> all.add(finding(finding)));
    return all;
  }

  private static Component finding(Finding finding) {
    return Boxes.div(
        "finding notice warning",
        Texts.span("notice-title", finding.by()),
        Texts.prose(finding.text()));
  }

  // The style sheet draws the numbers, which keeps them out of a selection.
  private Component line(PatchLine line) {
    Div drawn = Boxes.div("line " + line.kind().word());
    String text = Texts.lines(line.text());
    PatchLine other = facing.get(line);
    List<String> parts = other == null ? List.of(text) : split(text, Texts.lines(other.text()));
    if (parts.size() == 1) {
      drawn.setText(text);
    } else {
      drawn
          .getElement()
          .appendChild(
              Element.createText(parts.get(0)),
              new Element("mark").setText(parts.get(1)),
              Element.createText(parts.get(2)));
    }
    if (line.before() > 0) {
      drawn.getElement().setAttribute("data-before", Integer.toString(line.before()));
    }
    if (line.after() > 0) {
      drawn.getElement().setAttribute("data-after", Integer.toString(line.after()));
    }
    return drawn;
  }

  /** The line's start, what differs from the other, and its end; or the whole, if most differs. */
  static List<String> split(String line, String other) {
    int shortest = Math.min(line.length(), other.length());
    int start = 1;
    while (start < shortest && line.charAt(start) == other.charAt(start)) {
      start++;
    }
    int end = line.length();
    while (line.length() - end < shortest - start
        && line.charAt(end - 1) == other.charAt(other.length() - line.length() + end - 1)) {
      end--;
    }
    if (start == end || 3 * (end - start) > 2 * line.length()) {
      return List.of(line);
    }
    start -= Character.isLowSurrogate(line.charAt(start)) ? 1 : 0;
    end += end < line.length() && Character.isLowSurrogate(line.charAt(end)) ? 1 : 0;
    return List.of(line.substring(0, start), line.substring(start, end), line.substring(end));
  }
}
