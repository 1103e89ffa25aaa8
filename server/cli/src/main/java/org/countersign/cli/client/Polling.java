package org.countersign.cli.client;

import java.time.Duration;
import java.util.function.Supplier;
import org.countersign.cli.invocation.Output;
import org.countersign.core.Refusal;

/** Asks the server again and again: briskly while there is news, and through a restart. */
public final class Polling {
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(60);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(1);
  private static final Duration LONGEST_OUTAGE = Duration.ofMinutes(3);

  private Polling() {}

  /** What one look found. */
  public enum Look {
    NEWS,
    NOTHING,
    DONE
  }

  public static void untilDone(Output output, Supplier<Look> look) {
    Duration quiet = Duration.ZERO;
    Duration outage = Duration.ZERO;
    while (true) {
      try {
        Look found = look.get();
        if (found == Look.DONE) {
          return;
        }
        outage = Duration.ZERO;
        Duration pause = pauseAfter(quiet);
        quiet = found == Look.NEWS ? Duration.ZERO : quiet.plus(pause);
        sleep(found == Look.NEWS ? SHORTEST_PAUSE : pause);
      } catch (Refusal refusal) {
        if (refusal.kind() != Refusal.Kind.UNAVAILABLE
            || outage.compareTo(LONGEST_OUTAGE) >= 0
            || Thread.currentThread().isInterrupted()) {
          throw refusal;
        }
        if (outage.isZero()) {
          output.progress(refusal.reason() + " Waiting for the server to come back.");
        }
        Duration pause = pauseAfter(outage);
        outage = outage.plus(pause);
        sleep(pause);
      }
    }
  }

  /** A twentieth of the time waited so far, so that waiting adds at most 5% to anything slow. */
  private static Duration pauseAfter(Duration waited) {
    return Duration.ofMillis(
        Math.clamp(waited.toMillis() / 20, SHORTEST_PAUSE.toMillis(), LONGEST_PAUSE.toMillis()));
  }

  private static void sleep(Duration pause) {
    try {
      Thread.sleep(pause);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Refusal.unavailable(
          "interrupted", "The wait was interrupted.", "The server goes on by itself.", e);
    }
  }
}
