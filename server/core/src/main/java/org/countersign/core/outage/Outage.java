package org.countersign.core.outage;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.countersign.core.Named;

/**
 * The failed attempts of one step, and what comes next. It is part of a task's stored state.
 *
 * @param route 0 for the bot's own provider, 1 for its fallback
 * @param retries those made on this route
 * @param rounds how often the task has been parked
 * @param soonest the shortest wait that a provider asked for in this round
 */
public record Outage(
    Instant since, Next next, Instant at, int route, int retries, int rounds, Duration soonest) {
  public static final Duration LONGEST = Duration.ofHours(6);

  private static final int RETRIES = 2;
  private static final Duration FIRST_BACKOFF = Duration.ofSeconds(2);
  private static final Duration LONGEST_BACKOFF = Duration.ofSeconds(30);
  private static final Duration FIRST_PARKING = Duration.ofMinutes(1);
  private static final Duration LONGEST_PARKING = Duration.ofMinutes(30);

  /** The way on. */
  public enum Next implements Named {
    RETRY,
    FALLBACK,
    PARK
  }

  /** Before the first failure. */
  public static Outage beginning(Instant now) {
    return new Outage(now, Next.RETRY, now, 0, 0, 0, LONGEST);
  }

  /** After one more failed attempt, for a bot with this many routes. Empty when time is up. */
  public Optional<Outage> after(Trouble trouble, int routes, Instant now) {
    if (trouble.cause() == Trouble.Cause.UNAVAILABLE && rounds == 0 && retries < RETRIES) {
      Duration wait =
          min(LONGEST_BACKOFF, max(doubled(FIRST_BACKOFF, retries), trouble.retryAfter()));
      return Optional.of(
          new Outage(since, Next.RETRY, now.plus(wait), route, retries + 1, 0, soonest));
    }
    Duration asked = min(soonest, trouble.retryAfter());
    if (route + 1 < routes) {
      return Optional.of(new Outage(since, Next.FALLBACK, now, route + 1, 0, rounds, asked));
    }
    Duration left = Duration.between(now, since.plus(LONGEST));
    if (!left.isPositive()) {
      return Optional.empty();
    }
    Duration wait = max(min(LONGEST_PARKING, doubled(FIRST_PARKING, rounds)), asked);
    return Optional.of(
        new Outage(since, Next.PARK, now.plus(min(wait, left)), 0, 0, rounds + 1, LONGEST));
  }

  private static Duration doubled(Duration first, int times) {
    return first.multipliedBy(1L << Math.min(times, 10));
  }

  private static Duration min(Duration one, Duration other) {
    return one.compareTo(other) < 0 ? one : other;
  }

  private static Duration max(Duration one, Duration other) {
    return one.compareTo(other) > 0 ? one : other;
  }
}
