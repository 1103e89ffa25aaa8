package org.countersign.core.monitoring;

import java.time.Instant;
import org.countersign.core.Named;
import org.jspecify.annotations.Nullable;

/**
 * What is switched on, and how it fares. What is off is null.
 *
 * @param metrics the address and port at which they are served
 */
public record MonitoringStatus(
    @Nullable String metrics, boolean jsonLogs, @Nullable Traces traces, @Nullable Siem siem) {
  /** Of the server that answers, since it started. {@code problem} is that of its last export. */
  public record Traces(String collector, long sent, long dropped, @Nullable String problem) {}

  /**
   * Of all teams together.
   *
   * @param waiting entries that the receiver has not confirmed
   * @param waitingSince the time of the oldest of them
   * @param problem why the last attempt for one of them failed
   */
  public record Siem(
      String receiver,
      StreamState state,
      long sent,
      long waiting,
      @Nullable Instant waitingSince,
      @Nullable Instant lastSent,
      @Nullable String problem) {}

  /** A stream is behind once an entry has waited for five minutes. */
  public enum StreamState implements Named {
    UP_TO_DATE,
    BEHIND,
    FAILING
  }
}
