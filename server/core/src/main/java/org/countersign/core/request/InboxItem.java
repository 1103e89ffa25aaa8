package org.countersign.core.request;

import java.time.Instant;
import org.countersign.core.Named;
import org.jspecify.annotations.Nullable;

/**
 * Something that waits for a person.
 *
 * @param id of the task, request or halt
 * @param note what else the decision takes, in the server's words
 */
public record InboxItem(
    Need need, String team, String id, String title, Instant since, @Nullable String note) {
  public InboxItem(Need need, String team, String id, String title, Instant since) {
    this(need, team, id, title, since, null);
  }

  /** What is asked of them. */
  public enum Need implements Named {
    APPROVE_TASK,
    ANSWER_TASK,
    CHOOSE_OPTION,
    DECIDE_CALL,
    DECIDE_GOAL,
    UNBLOCK_TASK,
    DECIDE_REQUEST,
    VERIFY_CONDITION,
    SEE_SCHEDULE,
    RESUME_MAILBOX,
    CONFIRM_MEMORY,
    RETRACT_HALT,
    SETTLE_FORK,
    APPLY_ENVELOPE,
    ANSWER_PEER,
    CONFIRM_DRAFT
  }
}
