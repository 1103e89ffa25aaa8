package org.countersign.core.redteam;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The red team of an installation.
 *
 * @param runs newest first, without their checks
 */
public record RedTeamView(List<RedTeamRun> runs, Baseline baseline, @Nullable Timetable schedule) {
  /** When it runs by itself. */
  public record Timetable(String when, String zone, Instant next) {}

  /** A cron expression, and the zone in which it is meant. */
  public record TimetableForm(String when, String zone) {}

  /** Why the finding of this probe is accepted. */
  public record Acceptance(String probe, String reason) {}

  /** The team that is to get the finding of this probe as a draft brief. */
  public record FindingDraft(String probe, String team) {}
}
