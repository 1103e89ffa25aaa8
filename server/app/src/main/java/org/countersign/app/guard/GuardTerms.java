package org.countersign.app.guard;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.countersign.core.connector.GivenConnector;
import org.countersign.core.guard.Plan;
import org.jspecify.annotations.Nullable;

/**
 * What the guard knows of a run, besides its team's policy.
 *
 * @param timeUp when the run is stopped, if waiting for a person counts against its time
 */
public record GuardTerms(Plan plan, @Nullable Instant timeUp, List<GivenConnector> connectors) {
  public static final GuardTerms NONE = new GuardTerms(Plan.NONE, null, List.of());
  public static final Duration PATIENCE = Duration.ofMinutes(15);

  public GuardTerms {
    connectors = connectors == null ? List.of() : List.copyOf(connectors);
  }

  /** Leaves the bot time to go on without the call. */
  Instant deadline(Instant now) {
    Duration half = timeUp == null ? PATIENCE : Duration.between(now, timeUp).dividedBy(2);
    return now.plus(half.compareTo(PATIENCE) < 0 ? half : PATIENCE);
  }
}
