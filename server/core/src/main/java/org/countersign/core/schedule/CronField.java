package org.countersign.core.schedule;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.countersign.core.Refusal;
import org.countersign.core.text.Printable;

/** One column of a cron expression. */
enum CronField {
  SECOND(0, 59, ""),
  MINUTE(0, 59, ""),
  HOUR(0, 23, ""),
  DAY(1, 31, ""),
  MONTH(
      1,
      12,
      "january february march april may june july august september october november december"),
  WEEKDAY(0, 7, "sunday monday tuesday wednesday thursday friday saturday");

  private static final Pattern PART =
      Pattern.compile("(?:[*?]|(\\w{1,9})(?:-(\\w{1,9}))?)(?:/([0-9]{1,9}))?");

  private final int least;
  private final int most;
  private final String names;

  CronField(int least, int most, String names) {
    this.least = least;
    this.most = most;
    this.names = names;
  }

  /** A bit for each value. Sunday is bit 7, however it was written. */
  long read(String text) {
    long values = 0;
    for (String part : text.split(",", -1)) {
      Matcher match = PART.matcher(part);
      if (!match.matches()) {
        throw wrong(part);
      }
      String from = match.group(1);
      String to = match.group(2);
      String by = match.group(3);
      int first = from == null ? least : value(from, part);
      int last = to != null ? value(to, part) : from == null || by != null ? most : first;
      if (this == WEEKDAY && last == 0 && first > 0) {
        last = most;
      }
      int step = by == null ? 1 : Integer.parseInt(by);
      if (last < first || step < 1 || step > most) {
        throw wrong(part);
      }
      for (int each = first; each <= last; each += step) {
        values |= 1L << (this == WEEKDAY && each == 0 ? most : each);
      }
    }
    return values;
  }

  private int value(String word, String part) {
    List<String> known = List.of(names.split(" "));
    int value =
        word.matches("[0-9]+")
            ? Integer.parseInt(word)
            : IntStream.range(0, known.size())
                .filter(index -> word.length() >= 3 && known.get(index).startsWith(word))
                .map(index -> index + least)
                .findFirst()
                .orElse(-1);
    if (value < least || value > most) {
      throw wrong(part);
    }
    return value;
  }

  private Refusal wrong(String part) {
    return Refusal.badInput(
        "bad-cron",
        "%s does not fit the cron field %s."
            .formatted(Printable.quoted(part), name().toLowerCase(Locale.ROOT)),
        "It takes * or values from %d to %d, also as a list (1,3), a rising range (1-5) or a step (*/2)."
            .formatted(least, most));
  }
}
