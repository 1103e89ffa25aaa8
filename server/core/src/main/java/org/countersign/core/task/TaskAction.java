package org.countersign.core.task;

import org.countersign.core.Named;

/** What a person can do to a task. */
public enum TaskAction implements Named {
  APPROVE,
  CHANGES,
  ANSWER,
  CANCEL,
  RETRY
}
