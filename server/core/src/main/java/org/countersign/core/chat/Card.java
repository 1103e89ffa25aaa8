package org.countersign.core.chat;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.countersign.core.Named;

/**
 * Something that stands in the chat beside the messages. Its own routes say more, and act on it.
 *
 * @param also the other tasks that ask the same question
 * @param state that of the draft, goal, decision or task
 * @param open whether it waits for the person
 * @param text a draft's brief, a question, or what came of a task
 * @param at when it last changed
 */
public record Card(
    Kind kind,
    String id,
    List<String> also,
    String state,
    boolean open,
    String title,
    String text,
    Instant at) {
  /** What it shows. */
  public enum Kind implements Named {
    DRAFT,
    GOAL,
    QUESTION,
    DECISION,
    TASK,
    SCHEDULE,
    PAGE
  }

  /** Whether it may still ask something of the person. */
  @JsonIgnore
  public boolean isLive() {
    return open || (kind == Kind.GOAL && !List.of("done", "cancelled").contains(state));
  }

  /** A task at which the bots are at work. */
  @JsonIgnore
  public boolean isUnderWay() {
    return kind == Kind.TASK && !open && List.of("queued", "running").contains(state);
  }

  public List<String> ids() {
    return Stream.concat(Stream.of(id), also.stream()).toList();
  }
}
