package org.countersign.kubernetes;

import java.time.Duration;
import org.countersign.core.Refusal;

/**
 * Something that is wrong with a run's pod.
 *
 * @param kind says whether it may pass
 */
record Fault(Kind kind, String code, String reason, String remedy) {
  /** Longer than a sidecar has to hand back a result once the bot's container has ended. */
  private static final Duration LAST_WORDS = Duration.ofSeconds(30);

  enum Kind {
    FINAL,
    /** The API server is away, or a namespace is so new that it takes no pod yet. */
    SETTLING,
    PULL,
    ROOM,
    /** The bot's container has ended. What the sidecar reports goes before this. */
    ENDED,
    OUT_OF_MEMORY
  }

  /** How long it may last before the run fails. */
  Duration grace(Patience patience) {
    return switch (kind) {
      case FINAL -> Duration.ZERO;
      case PULL -> patience.pull();
      case ROOM -> patience.room();
      case SETTLING -> patience.silence();
      case ENDED, OUT_OF_MEMORY -> LAST_WORDS;
    };
  }

  Refusal refusal() {
    return Refusal.unavailable(code, reason, remedy);
  }
}
