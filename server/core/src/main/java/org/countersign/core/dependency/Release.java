package org.countersign.core.dependency;

import java.time.Duration;
import java.time.Instant;

/** What a registry said of when a version came out. */
public sealed interface Release {
  /** No version is taken up for so long, in which most malicious ones are found and withdrawn. */
  Duration COOLDOWN = Duration.ofDays(14);

  record Dated(Instant time) implements Release {}

  /** The registry does not have this version. */
  record Absent() implements Release {}

  /**
   * It gave no date.
   *
   * @param why whole sentences, on something that no worker can mend
   */
  record Unknown(String why) implements Release {}
}
