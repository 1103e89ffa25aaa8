package org.countersign.console.page;

import com.vaadin.flow.component.UI;
import com.vaadin.flow.component.html.Span;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Moments, in the browser's time zone. */
public final class Times {
  private static final DateTimeFormatter SHORT =
      DateTimeFormatter.ofPattern("d MMM yyyy, HH:mm", Locale.ENGLISH);

  private Times() {}

  /** The exact instant, in UTC, is its tooltip. */
  public static Span of(Instant time) {
    Span span = Texts.span("time", SHORT.format(time.atZone(zone())));
    span.setTitle(time.toString());
    return span;
  }

  public static String between(Instant start, Instant end) {
    Duration taken = Duration.between(start, end);
    return taken.toMinutes() > 0
        ? taken.toMinutes() + " min " + taken.toSecondsPart() + " s"
        : String.format(Locale.ROOT, "%.1f s", taken.toMillis() / 1000.0);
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
