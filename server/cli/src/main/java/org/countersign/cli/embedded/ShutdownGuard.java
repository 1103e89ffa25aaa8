package org.countersign.cli.embedded;

import java.util.concurrent.Semaphore;
import org.countersign.core.Refusal;

/** While it is open, Ctrl-C or SIGTERM only asks the work to end, and waits until it has. */
final class ShutdownGuard implements AutoCloseable {
  private final Semaphore closed = new Semaphore(0);
  private final Thread hook = new Thread(this::holdShutdown);
  private volatile boolean requested;

  ShutdownGuard() {
    try {
      Runtime.getRuntime().addShutdownHook(hook);
    } catch (IllegalStateException alreadyShuttingDown) {
      requested = true;
    }
  }

  boolean isRequested() {
    return requested;
  }

  void refuseIfRequested() {
    if (requested) {
      throw Refusal.unavailable("interrupted", "The start was interrupted.", "Run it again.");
    }
  }

  @Override
  public void close() {
    closed.release();
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException alreadyShuttingDown) {
      requested = true;
    }
  }

  private void holdShutdown() {
    requested = true;
    closed.acquireUninterruptibly();
  }
}
