package org.countersign.core.task;

import org.countersign.core.Named;

/** Where a task stands. */
public enum TaskState implements Named {
  QUEUED,
  RUNNING,
  READY,
  BLOCKED,
  LIMITED,
  QUESTION,
  HALTED,
  MERGED,
  CANCELLED;

  /** Whether the server goes on with the task by itself. */
  public boolean isMoving() {
    return this == QUEUED || this == RUNNING;
  }

  /** Whether nothing can follow. */
  public boolean isFinal() {
    return this == MERGED;
  }
}
