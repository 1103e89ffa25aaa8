package org.countersign.app.jobs;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.countersign.app.store.Database;

/**
 * Admits run jobs when it is woken, and once a second for what other servers and the clock change.
 */
final class Dispatcher {
  private static final Logger LOG = Logger.getLogger(Dispatcher.class.getName());
  private static final Duration TICK = Duration.ofSeconds(1);

  private final Semaphore woken = new Semaphore(1);
  private final Database database;
  private final RunQueue queue;
  private final Runnable admitted;
  private volatile boolean stopped;

  Dispatcher(Database database, RunQueue queue, Runnable admitted) {
    this.database = database;
    this.queue = queue;
    this.admitted = admitted;
  }

  void start() {
    Thread.ofPlatform().daemon().name("run-dispatcher").start(this::dispatch);
  }

  void wake() {
    woken.release();
  }

  void stop() {
    stopped = true;
    wake();
  }

  private void dispatch() {
    boolean failing = false;
    while (awaitTurn()) {
      try {
        if (database.inDirectory(queue::admit) > 0) {
          admitted.run();
        }
        failing = false;
      } catch (RuntimeException e) {
        LOG.log(
            failing || stopped ? Level.FINE : Level.WARNING,
            "Cannot admit runs. Trying again each second.",
            e);
        failing = true;
      }
    }
  }

  private boolean awaitTurn() {
    try {
      if (woken.tryAcquire(TICK.toMillis(), TimeUnit.MILLISECONDS)) {
        woken.drainPermits();
      }
      return !stopped;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
