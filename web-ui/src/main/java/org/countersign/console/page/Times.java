package org.countersign.console.page;

import com.vaadin.flow.component.UI;
import com.vaadin.flow.component.html.Span;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.FormatStyle;

/** Moments, in the browser's time zone. */
public final class Times {
  private static final DateTimeFormatter SHORT =
      DateTimeFormatter.ofLocalizedDateTime(FormatStyle.MEDIUM, FormatStyle.SHORT);

  private Times() {}

  /** The exact instant, in UTC, is its tooltip. */
  public static Span of(Instant time) {
    Span span = Texts.span("time", SHORT.withLocale(Words.locale()).format(time.atZone(zone())));
    span.setTitle(time.toString());
    return span;
  }

  /** A day given as {@code 2026-01-31}, as the reader writes it. */
  public static String day(String iso) {
    return DateTimeFormatter.ofLocalizedDate(FormatStyle.MEDIUM)
        .withLocale(Words.locale())
        .format(LocalDate.parse(iso));
  }

  public static String between(Instant start, Instant end) {
    Duration taken = Duration.between(start, end);
    return taken.toMinutes() > 0
        ? taken.toMinutes() + " min " + taken.toSecondsPart() + " s"
        : String.format(Words.locale(), "%.1f s", taken.toMillis() / 1000.0);
  }

  public static ZoneId zone() {
    String named = UI.getCurrent().getPage().getExtendedClientDetails().getTimeZoneId();
    try {
      return named == null ? ZoneOffset.UTC : ZoneId.of(named);
    } catch (DateTimeException unknownToThisJdk) {
      return ZoneOffset.UTC;
    }
  }
}
