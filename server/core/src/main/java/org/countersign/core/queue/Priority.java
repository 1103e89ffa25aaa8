package org.countersign.core.queue;

import org.countersign.core.Named;

/** Which of a team's waiting steps gets the next place. */
public enum Priority implements Named {
  LOW,
  NORMAL,
  HIGH;

  /** Higher goes first, and 0 is normal. */
  public int urgency() {
    return switch (this) {
      case LOW -> -1;
      case NORMAL -> 0;
      case HIGH -> 1;
    };
  }
}
