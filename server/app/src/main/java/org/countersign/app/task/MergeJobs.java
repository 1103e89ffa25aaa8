package org.countersign.app.task;

import jakarta.inject.Inject;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.countersign.app.Service;
import org.countersign.app.jobs.Job;
import org.countersign.app.jobs.JobPostponed;
import org.countersign.app.store.Database;
import org.countersign.core.flow.Activity;

/**
 * Takes one merge at a time into each repository, from its preparation to its push. Merges that
 * raced would be right too, but all except one would run their gate in vain.
 */
@Service
public final class MergeJobs {
  private record Repository(UUID team, String name) {}

  private final Set<Repository> busy = ConcurrentHashMap.newKeySet();
  private final Database database;
  private final TaskJobs jobs;

  @Inject
  MergeJobs(Database database, TaskJobs jobs) {
    this.database = database;
    this.jobs = jobs;
  }

  public void perform(Job job) {
    Repository repository = new Repository(job.team().team(), row(job).repository());
    if (!busy.add(repository)) {
      throw new JobPostponed();
    }
    try {
      boolean done = jobs.perform(job);
      // The push has a job of its own in the queue, which will find that it has nothing left to do.
      Job next = new Job(job.team(), job.owner(), job.turn() + 1);
      if (done && row(job).activityOf(next.turn()) == Activity.PUSH) {
        jobs.perform(next);
      }
    } finally {
      busy.remove(repository);
    }
  }

  private TaskRow row(Job job) {
    return database.call(job.team().organisation(), tx -> tx.em().find(TaskRow.class, job.owner()));
  }
}
