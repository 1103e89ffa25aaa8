package org.countersign.app.notify;

import jakarta.inject.Inject;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.countersign.app.Service;
import org.countersign.app.store.Database;

/**
 * Looks and sends every few seconds. Each receiver has its own thread, so a slow one delays no
 * other.
 */
@Service
public final class Notifier {
  private static final Logger LOG = Logger.getLogger(Notifier.class.getName());
  private static final int EVERY_SECONDS = 5;

  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().daemon().name("notifier").factory());
  private final Set<Outbox.Lane> busy = ConcurrentHashMap.newKeySet();
  private final Database database;
  private final Watch watch;
  private final Outbox outbox;

  @Inject
  Notifier(Database database, Watch watch, Outbox outbox) {
    this.database = database;
    this.watch = watch;
    this.outbox = outbox;
  }

  public void start() {
    var _ =
        timer.scheduleWithFixedDelay(
            () -> logged(this::round), EVERY_SECONDS, EVERY_SECONDS, TimeUnit.SECONDS);
  }

  public void stop() {
    timer.shutdownNow();
  }

  private void round() {
    for (UUID organisation :
        database.inDirectory(tx ->
            tx.list(
                "select organisation_id from directory.notifying",
                row -> row.getObject(1, UUID.class)))) {
      logged(() -> watch.look(organisation));
      logged(() ->
          outbox.due(organisation).stream()
              .filter(busy::add)
              .forEach(lane ->
                  Thread.ofVirtual().name("notifier").start(() -> logged(() -> drain(lane)))));
    }
  }

  private void drain(Outbox.Lane lane) {
    try {
      boolean more = true;
      while (more && !timer.isShutdown()) {
        more = outbox.sendNext(lane);
      }
    } finally {
      busy.remove(lane);
    }
  }

  private void logged(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException failure) {
      LOG.log(
          timer.isShutdown() ? Level.FINE : Level.WARNING,
          "Notifications are left for the next round.",
          failure);
    }
  }
}
