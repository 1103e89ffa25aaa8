package org.countersign.core.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.countersign.core.Refusal;

class TimingPropertiesTest {
  /** Their clocks change at night, at midnight, by half an hour, and by two hours. */
  @Provide
  Arbitrary<ZoneId> zones() {
    return Arbitraries.of(
            "Europe/Zurich",
            "America/Havana",
            "America/Santiago",
            "Australia/Lord_Howe",
            "Antarctica/Troll")
        .map(ZoneId::of);
  }

  @Property(tries = 40, seed = "8")
  void aDailyTimeFiresOnceOnEachDayOfTheYear(
      @ForAll("zones") ZoneId zone,
      @ForAll @IntRange(min = 23, max = 27) int late,
      @ForAll @IntRange(max = 59) int minute) {
    LocalTime time = LocalTime.of(late % 24, minute);
    LocalDate first = LocalDate.of(2027, 1, 1);

    List<Instant> times =
        Timing.parse("%d %d * * *".formatted(minute, time.getHour()), zone.getId())
            .next(first.atStartOfDay(zone).toInstant().minusSeconds(1), 365);

    assertThat(times).hasSize(365);
    for (int day = 0; day < 365; day++) {
      LocalDateTime meant = first.plusDays(day).atTime(time);
      assertThat(LocalDateTime.ofInstant(times.get(day), zone)).isAfterOrEqualTo(meant);
      assertThat(LocalDateTime.ofInstant(times.get(day).minusSeconds(1), zone)).isBefore(meant);
    }
  }

  @Property(tries = 30, seed = "8")
  void aTimeForEveryHourKeepsItsPaceWhenTheClocksChange(
      @ForAll("zones") ZoneId zone, @ForAll @IntRange(max = 11) int month) {
    Instant change =
        zone.getRules()
            .nextTransition(LocalDate.of(2027, month + 1, 1).atStartOfDay(zone).toInstant())
            .getInstant();
    Instant start = change.minus(Duration.ofHours(3));

    assertThat(Timing.parse("*/15 * * * *", zone.getId()).next(start, 24))
        .isEqualTo(
            IntStream.rangeClosed(1, 24)
                .mapToObj(n -> start.plus(Duration.ofMinutes(15L * n)))
                .toList());
  }

  @Provide
  Arbitrary<String> typed() {
    return Arbitraries.oneOf(
            Arbitraries.of("*", "*", "1", "*/2", "1-5"),
            Arbitraries.strings().withChars("0123*/-,?jan").ofMaxLength(12))
        .list()
        .ofMinSize(4)
        .ofMaxSize(7)
        .map(fields -> String.join(" ", fields));
  }

  @Property(tries = 500, seed = "8")
  void whatIsTypedIsRefusedOrHasRisingTimes(@ForAll("typed") String typed) {
    try {
      assertThat(Timing.parse(typed, "Europe/Zurich").next(Instant.EPOCH, 3))
          .hasSize(3)
          .isSorted()
          .doesNotHaveDuplicates();
    } catch (Refusal refusal) {
      assertThat(refusal.code()).isIn("bad-cron", "bad-time");
    }
  }
}
