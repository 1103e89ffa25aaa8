package org.countersign.app.jobs;

import java.util.UUID;
import org.countersign.app.store.TeamId;
import org.countersign.core.Named;

/** Only ids, since the queue is read before the organisation is known. */
public record Job(TeamId team, UUID owner, int turn) {
  /** Merges have a lane of their own, so that one never waits behind long runs. */
  enum Lane {
    RUNS("directory.run_job"),
    MERGES("directory.merge_job");

    final String table;

    Lane(String table) {
      this.table = table;
    }
  }

  /** What the job is for. The word is stored in the queue. */
  public enum Kind implements Named {
    TASK(Lane.RUNS),
    CHECK(Lane.RUNS),
    LEAD(Lane.RUNS),
    MERGE(Lane.MERGES),
    /** It is short, and needs no place. */
    SCHEDULE(Lane.MERGES);

    final Lane lane;

    Kind(Lane lane) {
      this.lane = lane;
    }
  }

  String id() {
    return "%s/%s/%s/%d".formatted(team.organisation(), team.team(), owner, turn);
  }

  static Job parse(String id) {
    String[] parts = id.split("/", -1);
    return new Job(
        new TeamId(UUID.fromString(parts[0]), UUID.fromString(parts[1])),
        UUID.fromString(parts[2]),
        Integer.parseInt(parts[3]));
  }
}
