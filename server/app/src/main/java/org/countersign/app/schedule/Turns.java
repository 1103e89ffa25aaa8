package org.countersign.app.schedule;

import jakarta.inject.Inject;
import java.time.Instant;
import java.util.Objects;
import org.countersign.app.Service;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.jobs.Job;
import org.countersign.app.jobs.Jobs;
import org.countersign.core.schedule.Timing;

/** Keeps one job for each active schedule. A new turn makes the job of the last one void. */
@Service
final class Turns {
  private final Jobs jobs;

  @Inject
  Turns(Jobs jobs) {
    this.jobs = jobs;
  }

  /** Times that have passed are not made up for. Without a later one, the schedule has ended. */
  void plan(LockedTeam team, ScheduleRow row, Timing timing, Instant after) {
    timing
        .next(after)
        .ifPresentOrElse(next -> queue(team, row, next, 0, next), () -> stop(team, row, true));
  }

  /** The same time, once more. */
  void putOff(LockedTeam team, ScheduleRow row, Instant until) {
    queue(team, row, Objects.requireNonNull(row.next()), row.tries() + 1, until);
  }

  void stop(LockedTeam team, ScheduleRow row, boolean closed) {
    team.tx()
        .update(
            "update schedule set turn = turn + 1, next_at = null, closed = ? where id = ?",
            closed,
            row.id());
  }

  private void queue(LockedTeam team, ScheduleRow row, Instant next, int tries, Instant at) {
    int turn = row.turn() + 1;
    team.tx()
        .update(
            "update schedule set turn = ?, next_at = ?, tries = ? where id = ?",
            turn,
            next,
            tries,
            row.id());
    jobs.queue(team.tx(), Job.Kind.SCHEDULE, new Job(team.id(), row.id(), turn), at);
  }
}
