package org.countersign.app.jobs;

import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.team.Access;
import org.countersign.core.Refusal;

/**
 * Upkeep that each server repeats on a thread of its own. What fails is left for the next round.
 */
public final class Chore {
  private static final Logger LOG = Logger.getLogger(Chore.class.getName());

  private final String putOff;
  private final ScheduledExecutorService timer;

  public Chore(String name) {
    putOff = "The chore %s is left for its next round.".formatted(name);
    timer =
        Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name(name).factory());
  }

  public void repeat(Duration first, Duration pause, Runnable work) {
    var _ =
        timer.scheduleWithFixedDelay(
            () -> attempt(work), first.toMillis(), pause.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** On the chore's thread, without waiting for it. */
  public void once(Runnable work) {
    timer.execute(() -> attempt(work));
  }

  /** A team at which it fails, such as one whose ledger is stopped, does not hold up the others. */
  public void forEachTeam(Database database, Consumer<TeamId> work) {
    for (UUID organisation : database.organisations()) {
      database.call(organisation, Access::all).forEach(team -> attempt(() -> work.accept(team)));
    }
  }

  public void attempt(Runnable work) {
    try {
      work.run();
    } catch (Refusal refusal) {
      LOG.warning(putOff + " " + refusal.getMessage());
    } catch (RuntimeException failure) {
      LOG.log(Level.WARNING, putOff, failure);
    }
  }

  public boolean isStopped() {
    return timer.isShutdown();
  }

  public void stop() {
    timer.shutdownNow();
  }
}
