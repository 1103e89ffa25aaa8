package org.countersign.acceptance.faults;

import static org.assertj.core.api.Assertions.assertThat;

import org.countersign.acceptance.Slow;
import org.junit.jupiter.api.Test;

/** The short form of the fault run: each fault once. */
@Slow
class FaultRunIT {
  @Test
  void nothingIsLostMergedTwiceOrLeftBehind() throws Exception {
    FaultRun.Outcome outcome = FaultRun.run(28, 1, 1);

    assertThat(outcome.findings()).isEmpty();
    assertThat(outcome.merged()).isGreaterThan(15);
  }
}
