package org.countersign.core.outage;

import java.time.Duration;
import org.countersign.core.Named;

/**
 * A failure of a provider that may pass. The gateway saw it, so it is no bot's word.
 *
 * @param retryAfter how long the provider asked to be left alone; zero if it did not say
 */
public record Trouble(Cause cause, Duration retryAfter, String reason) {
  /** Only the second is worth trying again at once. */
  public enum Cause implements Named {
    RATE_LIMIT,
    UNAVAILABLE
  }

  public static Trouble unavailable(String reason) {
    return new Trouble(Cause.UNAVAILABLE, Duration.ZERO, reason);
  }
}
