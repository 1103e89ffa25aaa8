package org.countersign.core.flow;

import org.countersign.core.Named;

/** What a job does for a task. Each ends in one {@link Event}, and is safe to repeat. */
public enum Activity implements Named {
  WORK,
  GATE,
  REVIEW,
  /**
   * Steps that change nothing: a read-only agent, an advisory evaluator, or several side by side.
   */
  READ,
  SECURITY,
  PREPARE_MERGE,
  PUSH
}
