package org.countersign.core.chat;

import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.countersign.core.Named;
import org.jspecify.annotations.Nullable;

/**
 * One message to the lead, and its answer.
 *
 * @param reply as much as it has written so far, in Markdown
 * @param reason why it waits for a place, or why there is no whole answer
 * @param tools the names of those that it has called, in their order
 * @param erased whether its texts are gone
 */
public record Turn(
    UUID id,
    UUID conversation,
    State state,
    String bot,
    String message,
    String reply,
    String reason,
    List<String> tools,
    long tokens,
    boolean erased,
    Instant askedAt,
    @Nullable Instant endedAt) {
  public Turn because(String why) {
    return new Turn(
        id, conversation, state, bot, message, reply, why, tools, tokens, erased, askedAt, endedAt);
  }

  /** An ending is final: only a person's next message starts another turn. */
  public enum State implements Named {
    QUEUED,
    RUNNING,
    ANSWERED,
    FAILED,
    LIMITED,
    STOPPED,
    HALTED;

    public boolean isOpen() {
      return this == QUEUED || this == RUNNING;
    }
  }
}
