package org.countersign.app.task;

import jakarta.inject.Inject;
import java.time.Clock;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.countersign.app.Service;
import org.countersign.app.jobs.Job;
import org.countersign.app.jobs.JobPostponed;
import org.countersign.app.store.Database;
import org.countersign.core.flow.Activity;

/**
 * Takes one merge at a time into each branch, in the order of their approvals, from its preparation
 * to its push. Merges that raced would be right too, but all except one would run their gate in
 * vain.
 */
@Service
public final class MergeJobs {
  private record Repository(UUID team, String name) {}

  // A repository has one branch to merge into. A job that keeps failing, or that waits for a
  // forge's checks, holds up nobody. The second allows for the clocks of other servers.
  private static final String AHEAD =
      """
      select exists (
        select from task mine, directory.merge_job job
        join task other on other.id = split_part(job.task_instance, '/', 3)::uuid
          and other.turn = split_part(job.task_instance, '/', 4)::integer
        where mine.id = ? and mine.turn = ? and mine.activity = 'PREPARE_MERGE'
          and other.id <> mine.id and coalesce(job.consecutive_failures, 0) = 0
          and coalesce(other.owner_id, other.team_id) = coalesce(mine.owner_id, mine.team_id)
          and regexp_replace(other.repository, '.*/', '') = regexp_replace(mine.repository, '.*/', '')
          and (other.activity = 'PUSH'
            or other.activity = 'PREPARE_MERGE' and (other.updated_at, other.id) < (mine.updated_at, mine.id)
              and job.execution_time <= ?::timestamptz + interval '1 second'))
      """;

  private final Set<Repository> busy = ConcurrentHashMap.newKeySet();
  private final Database database;
  private final TaskJobs jobs;
  private final Clock clock;

  @Inject
  MergeJobs(Database database, TaskJobs jobs, Clock clock) {
    this.database = database;
    this.jobs = jobs;
    this.clock = clock;
  }

  public void perform(Job job) {
    Repository repository = new Repository(job.team().team(), row(job).repository());
    if (isBehindAnother(job) || !busy.add(repository)) {
      throw new JobPostponed();
    }
    try {
      boolean prepares = row(job).activityOf(job.turn()) == Activity.PREPARE_MERGE;
      boolean done = jobs.perform(job);
      // The push has a job of its own in the queue, which will find that it has nothing left to do.
      Job next = new Job(job.team(), job.owner(), job.turn() + 1);
      if (prepares && done && row(job).activityOf(next.turn()) == Activity.PUSH) {
        jobs.perform(next);
      }
    } finally {
      busy.remove(repository);
    }
  }

  /** Over all servers: a push that is authorised goes first, and then whoever came first. */
  private boolean isBehindAnother(Job job) {
    return database.call(
        job.team().organisation(),
        tx -> tx.one(AHEAD, row -> row.getBoolean(1), job.owner(), job.turn(), clock.instant()));
  }

  private TaskRow row(Job job) {
    return database.call(job.team().organisation(), tx -> tx.em().find(TaskRow.class, job.owner()));
  }
}
