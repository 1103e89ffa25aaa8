package org.countersign.core.task;

import java.util.List;
import org.countersign.core.CommitId;
import org.countersign.core.Named;
import org.jspecify.annotations.Nullable;

/**
 * A flow, and where a task stands in it.
 *
 * @param steps in the order of the file
 * @param notes the last word of each step that only leaves a note; bots wrote them
 * @param canKeepRounds whether it has used rounds, and could go on without fresh ones
 */
public record FlowView(
    String name,
    String start,
    List<Node> steps,
    List<Loop> loops,
    List<Note> notes,
    boolean canKeepRounds) {
  /** Where a step stands for the task's present round. */
  public enum Status implements Named {
    AHEAD,
    CURRENT,
    PASSED,
    /** It is optional, and turned off or without a bot. */
    OFF
  }

  /**
   * One step.
   *
   * @param kind agent, checks, evaluator, parallel, person or publish
   * @param role the one that the step names, if any
   * @param branches what a parallel step runs side by side
   */
  public record Node(
      String id,
      String kind,
      @Nullable String role,
      boolean optional,
      boolean readOnly,
      boolean advisory,
      Status status,
      List<Arrow> next,
      List<Node> branches) {}

  /** An edge. It is {@code forward} unless it sends the work back. */
  public record Arrow(String outcome, String to, @Nullable String loop, boolean forward) {}

  /** A loop's rounds. */
  public record Loop(String name, int used, int budget) {}

  /** What a read-only agent found, or an advisory evaluator advises, on a commit. */
  public record Note(String step, String bot, CommitId commit, String text) {}
}
