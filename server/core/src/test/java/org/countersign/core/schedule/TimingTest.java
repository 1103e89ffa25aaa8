package org.countersign.core.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.countersign.core.Refusal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimingTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0 9 * * *          | Asia/Kolkata        | 2027-01-01T00:00:00Z | 01-01T03:30 01-02T03:30
          0 9 * * *          | asia/kolkata        | 2027-01-01T03:30:00Z | 01-02T03:30
          30 2 * * *         | Europe/Zurich       | 2027-03-27T00:00:00Z | 03-27T01:30 03-28T01:00 03-29T00:30
          30 2 * * *         | Europe/Zurich       | 2027-10-30T12:00:00Z | 10-31T00:30 11-01T01:30
          30 2 * * *         | Europe/Zurich       | 2027-10-31T01:10:00Z | 11-01T01:30
          30 * * * *         | Europe/Zurich       | 2027-10-31T00:00:00Z | 10-31T00:30 10-31T01:30 10-31T02:30
          30 * * * *         | Europe/Zurich       | 2027-03-28T00:00:00Z | 03-28T00:30 03-28T01:30
          0 0 * * *          | America/Havana      | 2027-03-13T12:00:00Z | 03-14T05:00 03-15T04:00
          0 12 13 * FRI      | UTC                 | 2027-01-07T00:00:00Z | 01-08T12:00 01-13T12:00 01-15T12:00
          0 12 */2 * fri     | UTC                 | 2027-01-02T00:00:00Z | 01-15T12:00 01-29T12:00
          0 8 ? Feb Sat-Sun  | UTC                 | 2027-01-01T00:00:00Z | 02-06T08:00 02-07T08:00 02-13T08:00
          0 8 * * 7          | UTC                 | 2027-01-01T00:00:00Z | 01-03T08:00
          0 8 * * 0          | +05:30              | 2027-01-01T00:00:00Z | 01-03T02:30
          5/25 0 31 * *      | UTC                 | 2027-01-31T00:10:00Z | 01-31T00:30 01-31T00:55 03-31T00:05
          0 15 10 * * monday | America/New York    | 2027-01-01T00:00:00Z | 01-04T15:15
          @Monthly           | UTC                 | 2027-01-01T00:00:00Z | 02-01T00:00
          2027-03-28 02:30   | Europe/Zurich       | 2027-01-01T00:00:00Z | 03-28T01:00
          2027-05-01t09:00z  | Europe/Zurich       | 2027-01-01T00:00:00Z | 05-01T09:00
          """)
  void firesAt(String when, String zone, Instant after, String times) {
    List<Instant> expected =
        Stream.of(times.split(" ")).map(time -> Instant.parse("2027-" + time + ":00Z")).toList();
    Timing timing = Timing.parse(when, zone);

    assertThat(timing.next(after, expected.size())).isEqualTo(expected);
    assertThat(Timing.parse("\uFEFF " + timing.text() + "\r\n", timing.zone().getId()))
        .isEqualTo(timing);
  }

  @Test
  void theLeapDayIsFoundAcrossACenturyWithoutOne() {
    assertThat(Timing.parse("0 0 29 2 *", "UTC").next(Instant.parse("2096-03-01T00:00:00Z")))
        .contains(Instant.parse("2104-02-29T00:00:00Z"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0 9 * *          | UTC           | five fields
          60 9 * * *       | UTC           | does not fit the cron field minute
          0 9 * * fri-mon  | UTC           | rising range
          */0 9 * * *      | UTC           | cron field minute
          */90 * * * *     | UTC           | cron field minute
          0 9 L * *        | UTC           | cron field day
          0 9,  * * *      | UTC           | cron field hour
          * * * * * *      | UTC           | once a minute
          0 0 30 2 *       | UTC           | never comes
          2027-02-30 09:00 | UTC           | no date and time
          0 9 * * *        | ' '           | zone is missing
          0 9 * * *        | Kolkata       | Did you mean Asia/Kolkata?
          0 9 * * *        | Europe/Zuerich | Did you mean Europe/Zurich?
          """)
  void refuses(String when, String zone, String cause) {
    assertThatThrownBy(() -> Timing.parse(when, zone))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(cause);
  }
}
