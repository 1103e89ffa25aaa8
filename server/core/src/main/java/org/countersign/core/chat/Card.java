package org.countersign.core.chat;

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
    TASK
  }

  public List<String> ids() {
    return Stream.concat(Stream.of(id), also.stream()).toList();
  }
}
