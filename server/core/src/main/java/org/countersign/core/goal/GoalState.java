package org.countersign.core.goal;

import org.countersign.core.Named;

/** How a goal stands in its phase. */
public enum GoalState implements Named {
  /** Its tasks are under way. */
  ACTIVE,
  /** It waits for a yes. */
  READY,
  /** It needs a person to mend something first. */
  BLOCKED,
  DONE,
  CANCELLED;

  public boolean hasEnded() {
    return this == DONE || this == CANCELLED;
  }
}
