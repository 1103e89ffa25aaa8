package org.countersign.core.schedule;

import java.time.Instant;
import java.util.List;
import org.countersign.core.Named;
import org.jspecify.annotations.Nullable;

/**
 * A reminder or a recurring brief.
 *
 * @param title the reminder, or the brief's objective; empty once it is erased
 * @param owner who is reminded, or in whose name the brief is submitted
 * @param next its next times, if it is active or proposed
 * @param waiting whether its last time waits in the owner's inbox
 * @param mayChange whether the caller may pause, resume and remove it
 */
public record ScheduleView(
    String id,
    String team,
    Kind kind,
    State state,
    String when,
    String zone,
    String title,
    String text,
    String owner,
    List<Instant> next,
    @Nullable Firing last,
    boolean waiting,
    boolean mayChange) {
  /** What happens at its times. */
  public enum Kind implements Named {
    REMINDER,
    BRIEF
  }

  /**
   * A proposed one is the lead's, until its owner confirms it. One that has ended had a single
   * time.
   */
  public enum State implements Named {
    PROPOSED,
    ACTIVE,
    PAUSED,
    ENDED,
    REMOVED
  }

  /** One of its times. A brief has either its task, or the problem that kept it from one. */
  public record Firing(Instant due, @Nullable String task, @Nullable String problem) {}

  /** All that are not removed, and not both ended and seen. */
  public record ScheduleList(List<ScheduleView> schedules) {}
}
