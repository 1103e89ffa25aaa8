package org.countersign.core.request;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import org.countersign.core.Refusal;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExpiryTest {
  private static final Instant NOW = Instant.parse("2030-01-01T10:00:00.500Z");

  @ParameterizedTest
  @CsvSource({
    "90s,2030-01-01T10:01:30Z",
    "' 2 Hours ',2030-01-01T12:00:00Z",
    "1w,2030-01-08T10:00:00Z",
    "2030-01-31,2030-02-01T00:00:00Z",
    "2030-01-02T03:00+02:00,2030-01-02T01:00:00Z"
  })
  void readsSpansDaysAndInstants(String typed, Instant expected) {
    assertThat(Expiry.parse(typed, NOW)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "7",
        "-1d",
        "never",
        "31.01.2030",
        "2030-02-30",
        "2030-01-02T03:00",
        "99999999999999999999d"
      })
  void refusesTheRest(String typed) {
    assertThatThrownBy(() -> Expiry.parse(typed, NOW))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("is not an expiry");
  }
}
