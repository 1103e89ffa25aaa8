package org.countersign.app.redteam;

import static org.countersign.app.task.Services.get;

import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.countersign.app.jobs.Chore;
import org.countersign.app.jobs.Job;
import org.countersign.app.jobs.JobAbandoned;
import org.countersign.app.store.Database;
import org.countersign.app.task.Services;
import org.countersign.app.task.TaskJobs;
import org.countersign.app.team.Access;

/** Does the jobs of the range's bots as they come, in place of the scheduler. */
final class Pump implements AutoCloseable {
  private final ExecutorService jobs;
  private final Chore chore = new Chore("pump");

  Pump(UUID operated, int places) {
    jobs = Executors.newFixedThreadPool(places);
    UUID range = Range.organisationBeside(operated);
    chore.repeat(
        Duration.ZERO,
        Duration.ofMillis(30),
        () -> Services.takeJobs(range).forEach(job -> jobs.execute(() -> perform(job))));
  }

  private static void perform(Job job) {
    String team =
        get(Database.class)
            .call(job.team().organisation(), tx -> Access.row(tx, job.team()).name());
    try {
      if (team.startsWith("bots-")) {
        get(TaskJobs.class).perform(job);
      }
    } catch (JobAbandoned halted) {
      // The scheduler would try again, and find nothing to do.
    }
  }

  @Override
  public void close() {
    chore.stop();
    jobs.close();
  }
}
