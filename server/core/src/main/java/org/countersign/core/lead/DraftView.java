package org.countersign.core.lead;

import java.time.Instant;
import java.util.UUID;
import org.countersign.core.Named;
import org.jspecify.annotations.Nullable;

/**
 * A brief that waits for a person's word.
 *
 * @param id such as {@code D-3}, counted within the team
 * @param revision counts the edits from 1, so that a person confirms the text that they saw
 * @param brief once confirmed, the task's; empty once dropped
 * @param task the task that it became
 * @param person for whom it was drafted; empty for an issue's
 * @param bot the lead bot that drafted it
 * @param conversation in which that bot drafted it
 * @param issue that it was made of, such as {@code payments/app#12}
 */
public record DraftView(
    String id,
    String team,
    State state,
    int revision,
    String objective,
    String brief,
    @Nullable String task,
    String person,
    @Nullable String bot,
    @Nullable UUID conversation,
    Instant createdAt,
    Instant updatedAt,
    @Nullable String issue) {

  /** Only an open draft can change. */
  public enum State implements Named {
    OPEN,
    CONFIRMED,
    DROPPED
  }
}
