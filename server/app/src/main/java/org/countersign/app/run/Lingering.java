package org.countersign.app.run;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.countersign.core.sandbox.Ending;

/** Notices a CLI that has given its result, and then neither works nor exits. */
final class Lingering {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /** How a run ends whose result is used without its exit. */
  static final Ending ENDING =
      new Ending(
          Ending.Kind.EXITED,
          0,
          "It was idle for %d s after its result, and was stopped. The result counts."
              .formatted(PATIENCE.toSeconds()));

  private final Clock clock;
  private long lastSigns = -1;
  private Instant since;

  Lingering(Clock clock) {
    this.clock = clock;
    since = clock.instant();
  }

  /** {@code signs} is any count that grows while the run does something. */
  boolean isOver(boolean hasResult, long signs) {
    Instant now = clock.instant();
    if (!hasResult || signs != lastSigns) {
      lastSigns = signs;
      since = now;
    }
    return !now.isBefore(since.plus(PATIENCE));
  }
}
