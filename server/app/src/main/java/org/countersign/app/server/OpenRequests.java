package org.countersign.app.server;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** How many requests are under way, and whether more are let in. */
final class OpenRequests {
  private int open;
  private boolean closed;

  synchronized boolean enter() {
    if (!closed) {
      open++;
    }
    return !closed;
  }

  synchronized int count() {
    return open;
  }

  synchronized void leave() {
    if (--open == 0) {
      notifyAll();
    }
  }

  /** Lets no more in, and waits for the others. Returns how many are left. */
  synchronized int drain(Duration patience) {
    closed = true;
    long end = System.nanoTime() + patience.toNanos();
    try {
      while (open > 0 && end - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return open;
  }
}
