package org.countersign.core.request;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.countersign.core.Refusal;
import org.countersign.core.text.Printable;

/** Reads an expiry as people type it. */
public final class Expiry {
  private static final Pattern SPAN =
      Pattern.compile("(\\d{1,7}) ?(s|seconds?|m|min|minutes?|h|hours?|d|days?|w|weeks?)");

  private Expiry() {}

  /** A span from now, the end of a day in UTC, or an instant with its offset. */
  public static Instant parse(String typed, Instant now) {
    String text = typed.strip();
    Matcher span = SPAN.matcher(text.toLowerCase(Locale.ROOT));
    if (span.matches()) {
      Duration unit =
          switch (span.group(2).charAt(0)) {
            case 's' -> Duration.ofSeconds(1);
            case 'm' -> Duration.ofMinutes(1);
            case 'h' -> Duration.ofHours(1);
            case 'd' -> Duration.ofDays(1);
            default -> Duration.ofDays(7);
          };
      return now.plus(unit.multipliedBy(Long.parseLong(span.group(1))))
          .truncatedTo(ChronoUnit.SECONDS);
    }
    try {
      return text.length() == "2030-01-31".length()
          ? LocalDate.parse(text).plusDays(1).atStartOfDay().toInstant(ZoneOffset.UTC)
          : OffsetDateTime.parse(text).toInstant().truncatedTo(ChronoUnit.SECONDS);
    } catch (DateTimeParseException e) {
      throw Refusal.badInput(
          "terms-invalid",
          "%s is not an expiry.".formatted(Printable.quoted(text)),
          "Write a span such as 12h or 7d, a day such as 2030-01-31, or an instant with its offset.");
    }
  }
}
