package org.countersign.core.outage;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class OutageTest {
  private static final Trouble DOWN = Trouble.unavailable("down");

  /**
   * Each step as its way, its route and the seconds until it, for a provider that never returns.
   */
  private static List<String> steps(Trouble trouble, int routes) {
    List<String> steps = new ArrayList<>();
    Instant now = Instant.EPOCH;
    Optional<Outage> next = Outage.beginning(now).after(trouble, routes, now);
    for (; next.isPresent(); next = next.get().after(trouble, routes, now)) {
      Outage outage = next.get();
      steps.add(
          "%s %d %d"
              .formatted(
                  outage.next().word(),
                  outage.route(),
                  Duration.between(now, outage.at()).toSeconds()));
      now = outage.at();
    }
    assertThat(now).isEqualTo(Instant.EPOCH.plus(Duration.ofHours(6)));
    return steps;
  }

  private static Trouble limited(long seconds) {
    return new Trouble(Trouble.Cause.RATE_LIMIT, Duration.ofSeconds(seconds), "429");
  }

  @Test
  void retriesTwiceThenFallsBackThenParks() {
    assertThat(steps(DOWN, 2))
        .startsWith(
            "retry 0 2",
            "retry 0 4",
            "fallback 1 0",
            "retry 1 2",
            "retry 1 4",
            "park 0 60",
            "fallback 1 0",
            "park 0 120")
        .contains("park 0 1800");
  }

  @Test
  void aRateLimitIsNotRetried() {
    assertThat(steps(limited(0), 2)).startsWith("fallback 1 0", "park 0 60");
    assertThat(steps(limited(3600), 1)).hasSize(6).containsOnly("park 0 3600");
  }

  @Test
  void noProviderCanAskForMoreThanTheLimits() {
    assertThat(steps(new Trouble(Trouble.Cause.UNAVAILABLE, Duration.ofDays(9), "503"), 1))
        .containsExactly("retry 0 30", "retry 0 30", "park 0 21540");
  }

  @Test
  void itWakesForWhicheverProviderReturnsFirst() {
    Instant now = Instant.EPOCH;
    assertThat(
            Outage.beginning(now)
                .after(limited(300), 2, now)
                .orElseThrow()
                .after(limited(9000), 2, now)
                .orElseThrow()
                .at())
        .isEqualTo(now.plusSeconds(300));
  }
}
