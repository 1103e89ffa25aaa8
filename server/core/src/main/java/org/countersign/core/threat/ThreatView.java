package org.countersign.core.threat;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An organisation's threat intelligence, as people see it.
 *
 * @param problem why checks cannot rest on it and what is affected, if it is on and they cannot
 * @param turnedOff if it was on, and is off
 * @param feeds none while it is off
 */
public record ThreatView(
    ThreatSettings settings,
    @Nullable String problem,
    @Nullable TurnedOff turnedOff,
    List<FeedLine> feeds) {
  /** Who relaxed the checks. */
  public record TurnedOff(String by, Instant at) {}

  /**
   * One feed.
   *
   * @param busy whether a fetch is due or under way
   * @param fetched how many rows a fetch that is under way has so far
   * @param due when the server fetches it next
   * @param failure why its last fetch failed
   */
  public record FeedLine(
      Feed feed,
      Snapshot.State state,
      @Nullable Snapshot snapshot,
      long ageHours,
      boolean busy,
      @Nullable Long fetched,
      @Nullable Instant due,
      @Nullable String failure) {}
}
