package org.countersign.core.decision;

import java.time.Instant;
import java.util.List;
import org.countersign.core.Named;
import org.jspecify.annotations.Nullable;

/**
 * A choice among options, as people and scripts see it. Its texts are empty once erased.
 *
 * @param id such as {@code DEC-2}, counted within the team
 * @param adviceTask the task in which the decide bot weighs a worker's question
 * @param note why it waits for a person, in the server's words
 * @param chosen the option's number, from 1; null for an answer in a person's own words
 * @param answer what was decided
 * @param decidedBy a person's name, or with {@code automatic} a bot's
 */
public record DecisionView(
    String id,
    String team,
    String task,
    Source source,
    State state,
    String question,
    List<String> options,
    @Nullable String adviceTask,
    @Nullable Advice advice,
    String note,
    @Nullable Integer chosen,
    String answer,
    @Nullable String decidedBy,
    boolean automatic,
    Instant createdAt,
    Instant updatedAt) {

  /** Where it came from. */
  public enum Source implements Named {
    /** A task for the decide bot. */
    TASK,
    /** A worker's question that offers options. */
    QUESTION
  }

  /** It is withdrawn when its task is cancelled or sent back. */
  public enum State implements Named {
    OPEN,
    DECIDED,
    WITHDRAWN
  }

  /** The decide bot's pick. That it is reversible is the bot's claim. */
  public record Advice(String bot, int option, String reason, String risk, boolean reversible) {}

  /** A person may overrule what went ahead, unless a worker has built on it. */
  public boolean takesChoice() {
    return !options.isEmpty()
        && (state == State.OPEN || (state == State.DECIDED && automatic && source == Source.TASK));
  }
}
