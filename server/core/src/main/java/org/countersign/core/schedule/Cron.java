package org.countersign.core.schedule;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.countersign.core.Refusal;
import org.countersign.core.text.Printable;

/**
 * A cron expression in a time zone. Each field is a bit set.
 *
 * @param eitherDay as in cron, a day matches by its date or its weekday if both fields name some
 */
record Cron(
    String text,
    ZoneId zone,
    int second,
    long minutes,
    long hours,
    long days,
    long months,
    long weekdays,
    boolean eitherDay)
    implements Timing {
  private static final int MOST_CHARACTERS = 500;
  private static final long EVERY_HOUR = (1L << 24) - 1;

  /** The longest wait for a 29 February on a given weekday. */
  private static final int MOST_YEARS = 41;

  private static final Map<String, String> NAMED =
      Map.of(
          "@hourly", "0 * * * *",
          "@daily", "0 0 * * *",
          "@midnight", "0 0 * * *",
          "@weekly", "0 0 * * 0",
          "@monthly", "0 0 1 * *",
          "@yearly", "0 0 1 1 *",
          "@annually", "0 0 1 1 *");

  static Cron read(String text, ZoneId zone) {
    String lower = text.toLowerCase(Locale.ROOT);
    List<String> fields = new ArrayList<>(List.of(NAMED.getOrDefault(lower, lower).split(" ", 7)));
    if (text.length() > MOST_CHARACTERS || fields.size() < 5 || fields.size() > 6) {
      throw Refusal.badInput(
          "bad-cron",
          "%s is no cron expression.".formatted(Printable.quoted(text)),
          "Give five fields: minute, hour, day, month and weekday. 0 9 * * mon-fri is 09:00 on working days.");
    }
    long seconds = fields.size() == 6 ? CronField.SECOND.read(fields.removeFirst()) : 1;
    if (Long.bitCount(seconds) > 1) {
      throw Refusal.badInput(
          "bad-cron",
          "Of six cron fields the first is the second, and a schedule fires at most once a minute.",
          "Give five fields: minute, hour, day, month and weekday. 0 9 * * mon-fri is 09:00 on working days.");
    }
    Cron cron =
        new Cron(
            text,
            zone,
            Long.numberOfTrailingZeros(seconds),
            CronField.MINUTE.read(fields.get(0)),
            CronField.HOUR.read(fields.get(1)),
            CronField.DAY.read(fields.get(2)),
            CronField.MONTH.read(fields.get(3)),
            CronField.WEEKDAY.read(fields.get(4)),
            namesSome(fields.get(2)) && namesSome(fields.get(4)));
    if (cron.firstDayFrom(LocalDate.EPOCH).isEmpty()) {
      throw Refusal.badInput(
          "bad-cron",
          "%s never comes: no such month has that day.".formatted(Printable.quoted(text)),
          "Change the day or the month.");
    }
    return cron;
  }

  private static boolean namesSome(String field) {
    return !field.startsWith("*") && !field.startsWith("?");
  }

  @Override
  public Optional<Instant> next(Instant after) {
    // Clocks that go back at midnight let two days overlap, so the day on each side is looked at.
    Optional<LocalDate> day = firstDayFrom(LocalDate.ofInstant(after, zone).minusDays(1));
    while (day.isPresent() && on(day.get()).noneMatch(after::isBefore)) {
      day = firstDayFrom(day.get().plusDays(1));
    }
    return day.flatMap(found ->
        Stream.of(found, found.plusDays(1))
            .filter(this::matches)
            .flatMap(this::on)
            .filter(after::isBefore)
            .min(Comparator.naturalOrder()));
  }

  private Optional<LocalDate> firstDayFrom(LocalDate first) {
    LocalDate end = first.plusYears(MOST_YEARS);
    return Stream.iterate(first, end::isAfter, day -> day.plusDays(1))
        .filter(this::matches)
        .findFirst();
  }

  private boolean matches(LocalDate day) {
    boolean date = has(days, day.getDayOfMonth());
    boolean weekday = has(weekdays, day.getDayOfWeek().getValue());
    return has(months, day.getMonthValue()) && (eitherDay ? date || weekday : date && weekday);
  }

  private Stream<Instant> on(LocalDate day) {
    return IntStream.range(0, 24 * 60)
        .filter(minute -> has(hours, minute / 60) && has(minutes, minute % 60))
        .mapToObj(minute -> day.atTime(minute / 60, minute % 60, second))
        // What is meant for every hour keeps its pace when the clocks change.
        .flatMap(time ->
            hours == EVERY_HOUR
                ? zone.getRules().getValidOffsets(time).stream().map(time::toInstant)
                : Stream.of(firstAt(time, zone)));
  }

  /** The first moment at which the zone's clocks show this time, or have jumped over it. */
  static Instant firstAt(LocalDateTime time, ZoneId zone) {
    ZoneOffsetTransition change = zone.getRules().getTransition(time);
    return change != null && change.isGap() ? change.getInstant() : time.atZone(zone).toInstant();
  }

  private static boolean has(long values, int value) {
    return ((values >>> value) & 1) == 1;
  }
}
