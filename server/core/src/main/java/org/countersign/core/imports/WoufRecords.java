package org.countersign.core.imports;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.countersign.core.Refusal;
import org.countersign.core.schedule.Timing;

/** Reads WOUF's board, decisions and schedule, which it writes as Markdown. */
final class WoufRecords {
  private static final Pattern CELL = Pattern.compile("\\G((?:\\\\.|[^|\\\\])*+)(?:\\||$)");
  private static final Pattern DECISION = Pattern.compile("(?m)^(D-[0-9]+) .*+(?:\n+\\h+\\S.*+)*+");
  private static final Pattern QUESTION = Pattern.compile("(?m)^- (Q-[0-9]+) .*");

  private final Plan plan;
  private final Set<String> done = new HashSet<>();

  WoufRecords(Plan plan) {
    this.plan = plan;
  }

  /** The tasks that the board calls done, in lower case. */
  Set<String> done() {
    return done;
  }

  void board(String file, String text) {
    for (Map<String, String> row : table(text)) {
      String id = row.getOrDefault("id", "");
      plan.keep(new Item(file, id), Rows.text(row));
      if (row.getOrDefault("status", "").equalsIgnoreCase("done")) {
        done.add(id.toLowerCase(Locale.ROOT));
      }
    }
    records(file, text.replaceAll("(?m)^\\h*\\|.*", ""), QUESTION);
  }

  void decisions(String file, String text) {
    records(file, text, DECISION);
  }

  void schedule(String file, String text) {
    int number = 0;
    for (Map<String, String> row : table(text)) {
      Item item = new Item(file, "#" + ++number);
      plan.keep(item, Rows.text(row));
      try {
        reminder(item, row.getOrDefault("when", ""), row.getOrDefault("what", ""));
      } catch (Refusal refusal) {
        plan.skip(item, Plan.unfit(refusal));
      }
    }
    rest(file, text.replaceAll("(?m)^\\h*\\|.*", ""));
  }

  /** A routine has no brief, so it too becomes a reminder. */
  private void reminder(Item item, String when, String what) {
    boolean hasZone = when.matches("[0-9]{4}-.*[T ].*[Z+-].*");
    String zone = hasZone ? "UTC" : plan.options().zone();
    if (zone == null) {
      plan.skip(item, "Its time has no zone. Name one, and import again.");
      return;
    }
    if (when.split("\\s+", -1).length == 6) {
      plan.skip(
          item,
          "Programs differ on what a sixth cron field means. Add it to the schedule yourself.");
      return;
    }
    plan.schedule(item, Timing.parse(when, zone), what, false);
  }

  private void records(String file, String text, Pattern record) {
    record
        .matcher(text)
        .results()
        .forEach(each -> plan.keep(new Item(file, each.group(1)), each.group()));
    rest(file, record.matcher(text).replaceAll(""));
  }

  /** Somebody may have written between the records. */
  private void rest(String file, String text) {
    if (!text.isBlank()) {
      plan.keep(new Item(file, "text"), text.replaceAll("\n{3,}", "\n\n"));
    }
  }

  /** The rows that are not blank, by the lower-case names of their columns. */
  private static List<Map<String, String>> table(String text) {
    List<List<String>> lines =
        text.lines()
            .map(String::strip)
            .filter(line -> line.startsWith("|") && !line.matches("[|\\s:-]*+"))
            .map(line ->
                CELL.matcher(line.substring(1))
                    .results()
                    .map(cell -> cell.group(1).replaceAll("\\\\(\\p{Punct})", "$1"))
                    .toList())
            .toList();
    return lines.stream().skip(1).map(cells -> Rows.named(lines.getFirst(), cells)).toList();
  }
}
