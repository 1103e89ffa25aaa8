package org.countersign.core.sandbox;

import org.countersign.core.Named;

/**
 * How a run ended.
 *
 * @param exitCode the command's, or 128 plus the signal that ended it. Never 0 unless it exited.
 * @param detail a sentence for people
 */
public record Ending(Kind kind, int exitCode, String detail) {
  /** The command ended by itself, was stopped, or passed a limit. */
  public enum Kind implements Named {
    EXITED,
    STOPPED,
    TIME_LIMIT,
    MEMORY_LIMIT,
    PROCESS_LIMIT,
    LOG_LIMIT,
    RESULT_LIMIT
  }

  public boolean succeeded() {
    return kind == Kind.EXITED && exitCode == 0;
  }
}
