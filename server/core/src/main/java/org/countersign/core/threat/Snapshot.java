package org.countersign.core.threat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import org.countersign.core.Named;
import org.jspecify.annotations.Nullable;

/**
 * All that one feed said at one time. It is sealed or signed whole, which binds the time to the
 * digest.
 *
 * @param time when its fetch began
 * @param cursor the feed's own date, from which an increment goes on
 * @param wholeAt when the feed was last fetched whole
 * @param origin the address that it came from, or the key that signed its bundle
 */
public record Snapshot(
    Feed feed,
    String digest,
    Instant time,
    long records,
    @Nullable Instant cursor,
    Instant wholeAt,
    String origin) {
  public static final Duration LIFE = Duration.ofHours(24);

  /** Two machines' clocks may differ by this much. */
  public static final Duration SKEW = Duration.ofMinutes(5);

  /** Whether a feed's snapshot may be used. */
  public enum State implements Named {
    FRESH,
    MISSING,
    STALE,
    FUTURE,
    ALTERED;

    public String sentence(Feed feed) {
      return sentence(List.of(feed));
    }

    public String sentence(List<Feed> feeds) {
      String titles = feeds.stream().map(Feed::title).collect(Collectors.joining(", "));
      return switch (this) {
        case FRESH -> "The snapshot of %s is fresh.".formatted(titles);
        case MISSING -> "There is no snapshot of %s yet.".formatted(titles);
        case STALE -> "The snapshot of %s is older than 24 hours.".formatted(titles);
        case FUTURE -> "The snapshot of %s is dated in the future.".formatted(titles);
        case ALTERED -> "The snapshot of %s was changed in the database.".formatted(titles);
      };
    }
  }

  public static State stateOf(Instant time, Instant now) {
    if (time.isAfter(now.plus(SKEW))) {
      return State.FUTURE;
    }
    return time.isBefore(now.minus(LIFE)) ? State.STALE : State.FRESH;
  }
}
