package org.countersign.app.memory;

import jakarta.inject.Inject;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.countersign.app.Service;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.task.Receipts;
import org.countersign.app.team.Access;

/** Indexes the tasks that an earlier release has left, also one that still runs beside this. */
@Service
public final class Backlog {
  private static final Logger LOG = Logger.getLogger(Backlog.class.getName());

  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().daemon().name("memory-index").factory());
  private final Database database;

  @Inject
  public Backlog(Database database) {
    this.database = database;
  }

  public void start() {
    var _ =
        timer.scheduleWithFixedDelay(() -> logged(this::indexAll), 5, 6 * 3600, TimeUnit.SECONDS);
  }

  public void stop() {
    timer.shutdownNow();
  }

  /** In short transactions, since the team's acts wait for the one that is open. */
  public void index(TeamId team) {
    OptionalInt next = OptionalInt.of(0);
    while (next.isPresent() && !timer.isShutdown()) {
      int after = next.getAsInt();
      next = database.call(team.organisation(), tx -> Receipts.catchUp(tx, team, after));
    }
  }

  private void indexAll() {
    for (UUID organisation : database.organisations()) {
      database.call(organisation, Access::all).forEach(team -> logged(() -> index(team)));
    }
  }

  private static void logged(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException failure) {
      LOG.log(Level.WARNING, "The search index is left for the next round.", failure);
    }
  }
}
