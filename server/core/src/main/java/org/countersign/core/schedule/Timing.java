package org.countersign.core.schedule;

import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** When a schedule fires. */
public sealed interface Timing permits Cron, Once {
  /** The first time that is later than {@code after}. */
  Optional<Instant> next(Instant after);

  ZoneId zone();

  /** As it is stored, and {@link #parse} reads it again. */
  String text();

  /** Reads a cron expression, or one date and time. There is no default zone. */
  static Timing parse(String when, String zone) {
    ZoneId in = Zones.named(zone);
    String text = when.replaceAll("[\\h\\s\\uFEFF]+", " ").strip();
    return text.matches("[0-9]{4}-.*") ? Once.read(text, in) : Cron.read(text, in);
  }

  default List<Instant> next(Instant after, int count) {
    return Stream.iterate(next(after), Optional::isPresent, last -> last.flatMap(this::next))
        .limit(count)
        .flatMap(Optional::stream)
        .toList();
  }
}
