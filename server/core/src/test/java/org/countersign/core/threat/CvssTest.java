package org.countersign.core.threat;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CvssTest {
  @ParameterizedTest
  @CsvSource({
    "AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H, 9.8", "AV:N/AC:L/PR:N/UI:N/S:C/C:H/I:H/A:H, 10",
        "AV:N/AC:L/PR:N/UI:N/S:U/C:N/I:N/A:H, 7.5",
    "AV:N/AC:L/PR:L/UI:R/S:C/C:L/I:L/A:N, 5.4", "AV:L/AC:L/PR:L/UI:N/S:U/C:H/I:H/A:H, 7.8",
        "AV:N/AC:H/PR:N/UI:N/S:U/C:H/I:N/A:N/E:U, 5.9",
    "AV:P/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H, 6.8", "AV:N/AC:L/PR:H/UI:N/S:C/C:H/I:H/A:H, 9.1",
        "AV:A/AC:L/PR:N/UI:N/S:U/C:N/I:N/A:N, 0"
  })
  void aVectorHasItsBaseScore(String vector, double score) {
    assertThat(Cvss.baseScore("CVSS:3.1/" + vector)).contains(score);
  }
}
