package org.countersign.core.threat;

import java.time.Instant;

/** Whether a check may rest on the organisation's threat snapshots. */
public sealed interface ThreatStanding {
  /** No admin has turned threat intelligence on. */
  record Off() implements ThreatStanding {}

  /**
   * Each snapshot that the check rests on is whole and at most 24 hours old.
   *
   * @param digest over those snapshots, with their times
   * @param time of the oldest
   */
  record Fresh(String digest, Instant time) implements ThreatStanding {}

  /**
   * One is missing, stale, dated in the future or altered.
   *
   * @param why whole sentences
   * @param affected whole sentences on what cannot be checked
   */
  record Unusable(String why, String affected) implements ThreatStanding {}
}
