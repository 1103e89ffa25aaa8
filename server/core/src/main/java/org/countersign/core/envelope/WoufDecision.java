package org.countersign.core.envelope;

import static java.util.stream.Collectors.joining;
import static org.countersign.core.envelope.EnvelopeFault.BAD_BODY;
import static org.countersign.core.envelope.WoufText.length;
import static org.countersign.core.envelope.WoufText.requireAtMost;

import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** WOUF's decision record, in which an answer travels. */
final class WoufDecision {
  private static final String NO_TASK = "-";
  private static final Pattern START = Pattern.compile("D-\\d+ ");
  private static final Pattern FIRST_LINE =
      Pattern.compile("(D-\\d{1,9}) (\\d{4}-\\d\\d-\\d\\d) (\\S+) \u2014 (.+)");
  private static final Pattern LATER_LINE = Pattern.compile("  (?!D-)\\S.*");
  private static final Pattern MARKUP = Pattern.compile("```|~~~|<[!?/A-Za-z]");
  private static final Pattern ESCAPED = Pattern.compile("[\\\\<>|\\[\\]`]");

  /** What WOUF's event takes beside the number, the title and the three fields. */
  private static final int EVENT_FRAME = 352;

  private WoufDecision() {}

  /** A text that is no record becomes one: its first line the title, and the rest the reason. */
  static String write(Body.Answer answer, Header header) {
    if (START.matcher(answer.text()).lookingAt()) {
      return answer.text();
    }
    List<String> lines =
        answer.text().lines().map(String::strip).filter(line -> !line.isEmpty()).toList();
    if (lines.isEmpty()) {
      throw Bodies.misshapen("text");
    }
    String first =
        String.join(
            " ",
            "D-" + header.seq(),
            LocalDate.ofInstant(header.at(), ZoneOffset.UTC).toString(),
            Objects.requireNonNullElse(answer.task(), NO_TASK),
            "\u2014",
            lines.getFirst());
    String why = lines.stream().skip(1).collect(joining(" "));
    return first + (why.isEmpty() ? "" : "\n  Why: " + why) + "\n";
  }

  static Body.Answer read(String text) {
    List<String> lines = List.of(text.split("\n"));
    Matcher first = FIRST_LINE.matcher(lines.isEmpty() ? "" : lines.getFirst());
    if (!first.matches()
        || !isDate(first.group(2))
        || !lines.stream().skip(1).allMatch(LATER_LINE.asMatchPredicate())) {
      throw BAD_BODY.refusal(
          "For WOUF, a decision begins like `D-3 2026-12-24 T-41 \u2014 Title`, and each later line with two spaces.");
    }
    if (MARKUP.matcher(text).find()) {
      throw BAD_BODY.refusal("WOUF takes no code fence and no HTML tag in a decision.");
    }
    requireFits(first.group(1), escaped(first.group(4)), lines);
    String task = first.group(3);
    return new Body.Answer(task.equals(NO_TASK) ? null : WoufBodies.task(task), text);
  }

  private static void requireFits(String number, String title, List<String> lines) {
    List<String> options =
        Stream.of(field(lines, "Options").split(" / ", -1))
            .map(String::strip)
            .filter(option -> !option.isEmpty())
            .toList();
    String why = field(lines, "Why");
    String risk = field(lines, "Risk");
    requireAtMost("Options", options.size(), 5);
    options.forEach(option -> requireAtMost("Options", length(option), 200));
    requireAtMost("Title", length(title), 180 - number.length());
    requireAtMost("Why", length(why), 434);
    requireAtMost("Risk", length(risk), 500);
    // Each option has its quotes and its comma, and WOUF fills an empty field with a sentence.
    int frame =
        EVENT_FRAME
            + Math.max(0, 4 * options.size() - 2)
            + (why.isEmpty() ? 34 : 0)
            + (risk.isEmpty() ? 33 : 0);
    WoufText.requireFitsEvent(
        "text", number + title + why + risk + String.join("", options), frame);
  }

  private static String field(List<String> lines, String name) {
    String label = "  " + name + ":";
    return lines.stream()
        .filter(line -> line.startsWith(label))
        .findFirst()
        .map(line -> escaped(line.substring(label.length())))
        .orElse("");
  }

  /** As WOUF puts it into a table's cell. */
  private static String escaped(String text) {
    return ESCAPED.matcher(text.strip().replaceAll(" +", " ")).replaceAll("\\\\$0");
  }

  private static boolean isDate(String text) {
    try {
      return LocalDate.parse(text).getYear() > 0;
    } catch (DateTimeParseException _) {
      return false;
    }
  }
}
