package org.countersign.core.request;

import java.time.Instant;
import org.countersign.core.Named;

/**
 * Something that waits for a person.
 *
 * @param id of the task, request or halt
 */
public record InboxItem(Need need, String team, String id, String title, Instant since) {
  /** What is asked of them. */
  public enum Need implements Named {
    APPROVE_TASK,
    ANSWER_TASK,
    DECIDE_CALL,
    UNBLOCK_TASK,
    DECIDE_REQUEST,
    VERIFY_CONDITION,
    RETRACT_HALT
  }
}
