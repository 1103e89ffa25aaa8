package org.countersign.core.schedule;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import org.countersign.core.Refusal;
import org.countersign.core.text.Printable;

/** One moment. */
record Once(Instant at, ZoneId zone) implements Timing {
  /** An offset in the text wins over the zone. */
  static Once read(String text, ZoneId zone) {
    String iso = text.toUpperCase(Locale.ROOT).replace(' ', 'T');
    try {
      return new Once(
          iso.matches(".*T.*[Z+-].*")
              ? OffsetDateTime.parse(iso).toInstant().truncatedTo(ChronoUnit.SECONDS)
              : Cron.firstAt(LocalDateTime.parse(iso).withNano(0), zone),
          zone);
    } catch (DateTimeException e) {
      throw Refusal.badInput(
          "bad-time",
          "%s is no date and time.".formatted(Printable.quoted(text)),
          "Write it as 2027-03-15 09:00.");
    }
  }

  @Override
  public Optional<Instant> next(Instant after) {
    return Optional.of(at).filter(after::isBefore);
  }

  @Override
  public String text() {
    return at.atZone(zone).toOffsetDateTime().toString();
  }
}
