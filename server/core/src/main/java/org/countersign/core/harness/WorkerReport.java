package org.countersign.core.harness;

import java.util.List;
import org.countersign.core.Named;

/**
 * What a worker says of its run.
 *
 * @param summary what was done, the question, or the cause
 * @param remember what it proposes that the team remember
 */
public record WorkerReport(
    Status status, String summary, List<String> flags, List<String> remember) {
  /** A longer one is cut to this length. */
  public static final int LONGEST_SUMMARY = 8000;

  public WorkerReport(Status status, String summary, List<String> flags) {
    this(status, summary, flags, List.of());
  }

  /** The first three are the bot's word; the others are ours. */
  public enum Status implements Named {
    DONE,
    QUESTION,
    BLOCKED,
    /** It used up its turns. */
    LIMITED,
    /** It crashed, its model calls failed, or its result cannot be read. */
    FAILED
  }

  static WorkerReport failed(String why) {
    return new WorkerReport(Status.FAILED, why, List.of());
  }
}
