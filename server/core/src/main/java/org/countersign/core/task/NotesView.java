package org.countersign.core.task;

import java.util.List;
import org.countersign.core.Named;
import org.jspecify.annotations.Nullable;

/**
 * Where a team's evidence stands as git notes.
 *
 * @param repositories those that set {@code evidence_notes}
 * @param stored how many of their merged tasks have a note
 * @param open the others, the newest first
 */
public record NotesView(List<String> repositories, int stored, List<Note> open) {
  /** How far a note has come. */
  public enum State implements Named {
    /** The task was merged while the repository took no notes. */
    NONE,
    WAITING,
    /** It is tried again. */
    FAILED,
    STORED
  }

  /** {@code problem} is why the first push failed. */
  public record Note(String task, String repository, State state, @Nullable String problem) {}
}
