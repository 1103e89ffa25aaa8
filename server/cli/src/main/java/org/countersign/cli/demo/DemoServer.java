package org.countersign.cli.demo;

import java.time.Duration;
import org.countersign.cli.embedded.EmbeddedServer;
import org.countersign.cli.embedded.ServerStatus;
import org.countersign.cli.invocation.Output;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.jspecify.annotations.Nullable;

/** The server that the demo uses. Closing stops it only if the demo started it. */
final class DemoServer implements AutoCloseable {
  private static final Duration WATCH_INTERVAL = Duration.ofSeconds(1);

  private final Home home;
  private final @Nullable EmbeddedServer started;
  private final Thread onInterrupt = new Thread(this::stop);

  private DemoServer(Home home, @Nullable EmbeddedServer started) {
    this.home = home;
    this.started = started;
  }

  static DemoServer open(Home home, int port, Output output) {
    EmbeddedServer started = null;
    try {
      started = EmbeddedServer.start(home, port, output::progress);
    } catch (Refusal refusal) {
      if (!refusal.code().equals("already-running")) {
        throw refusal;
      }
      output.progress(refusal.reason() + " The demo uses it, and leaves it running.");
    }
    DemoServer server = new DemoServer(home, started);
    Runtime.getRuntime().addShutdownHook(server.onInterrupt);
    return server;
  }

  /** Stays until Ctrl-C, or until the server is stopped. */
  void serve(Runnable announce) throws InterruptedException {
    if (started == null) {
      announce.run();
      while (ServerStatus.of(home).state() == ServerStatus.State.RUNNING) {
        Thread.sleep(WATCH_INTERVAL);
      }
    } else if (takeOverFromHook()) {
      started.stayInForeground(announce);
    }
  }

  @Override
  public void close() {
    if (takeOverFromHook()) {
      stop();
    }
  }

  /** False if the hook is running already, or was removed before. */
  private boolean takeOverFromHook() {
    try {
      return Runtime.getRuntime().removeShutdownHook(onInterrupt);
    } catch (IllegalStateException shuttingDown) {
      return false;
    }
  }

  private void stop() {
    if (started != null) {
      started.stop();
    }
  }
}
