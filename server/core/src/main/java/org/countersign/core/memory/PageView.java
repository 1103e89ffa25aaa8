package org.countersign.core.memory;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.List;
import org.countersign.core.Named;
import org.countersign.core.team.DataClass;
import org.jspecify.annotations.Nullable;

/**
 * A knowledge page, as one of its versions has it.
 *
 * @param content null if that version's text has been erased
 * @param current the version that counts
 * @param marked of a version that collided: its text joined with the current one's, with marks
 * @param history newest first
 * @param peer the one who sent it, if it is not the team's own
 */
public record PageView(
    String team,
    String id,
    int version,
    @Nullable PageText content,
    int current,
    boolean retired,
    @Nullable String marked,
    List<Version> history,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String peer) {
  /** How a version came about. */
  public enum Change implements Named {
    SAVED,
    /** An edit of an earlier version, joined with those made since. */
    MERGED,
    /** The same where they could not be joined. It is kept, and does not count. */
    COLLIDED,
    /** A person confirmed what a bot had proposed. */
    CONFIRMED,
    RETIRED,
    /** A person applied what a peer had sent. */
    RECEIVED
  }

  /** One line of the history. */
  public record Version(int version, Change change, String by, Instant at, long entry) {}

  /** One line of the list of pages. */
  public record Line(
      String id,
      String title,
      DataClass dataClass,
      boolean retired,
      Instant changedAt,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String peer) {}

  /** The list of pages, by title. */
  public record Lines(List<Line> pages) {}
}
