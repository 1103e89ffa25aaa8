package org.countersign.core.schedule;

import java.time.Instant;
import java.util.List;
import org.countersign.core.Refusal;

/** What a timing comes to, for somebody who is about to rely on it. */
public record NextTimes(String when, String zone, List<Instant> times) {
  private static final int MOST = 1000;
  private static final Instant EARLIEST = Instant.parse("1900-01-01T00:00:00Z");
  private static final Instant LATEST = Instant.parse("9000-01-01T00:00:00Z");

  public static NextTimes of(String when, String zone, Instant after, int count) {
    Timing timing = Timing.parse(when, zone);
    if (count < 1 || count > MOST) {
      throw Refusal.badInput(
          "bad-count",
          "The count %d is out of range.".formatted(count),
          "Give one from 1 to 1000.");
    }
    if (after.isBefore(EARLIEST) || after.isAfter(LATEST)) {
      throw Refusal.badInput(
          "bad-time", "The year is out of range.", "Give one from 1900 to 8999.");
    }
    return new NextTimes(timing.text(), timing.zone().getId(), timing.next(after, count));
  }
}
