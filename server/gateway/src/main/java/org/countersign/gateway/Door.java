package org.countersign.gateway;

import static java.lang.System.Logger.Level.DEBUG;
import static java.lang.System.Logger.Level.WARNING;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** One run's way out: a unix socket, which is the run's identity. */
public final class Door implements AutoCloseable {
  static final int MOST_CONNECTIONS = 256;

  private static final System.Logger LOG = System.getLogger(Door.class.getName());
  private static final Duration SETTLING = Duration.ofSeconds(2);
  private static final Duration ACCEPT_PAUSE = Duration.ofMillis(100);

  private final Path socket;
  private final OpenSockets sockets;
  private final Router router;
  private final Consumer<Door> onClose;
  private final ServerSocketChannel listener;
  private final Semaphore places = new Semaphore(MOST_CONNECTIONS);

  Door(Path socket, OpenSockets sockets, Router router, Consumer<Door> onClose) throws IOException {
    this.socket = socket;
    this.sockets = sockets;
    this.router = router;
    this.onClose = onClose;
    listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    sockets.add(listener);
    listener.bind(UnixDomainSocketAddress.of(socket), MOST_CONNECTIONS);
    // The sandbox may be another user. The folder keeps everyone else out.
    Files.setPosixFilePermissions(socket, PosixFilePermissions.fromString("rw-rw-rw-"));
  }

  void start() {
    Thread.ofVirtual().name("gateway-door").start(this::acceptAll);
  }

  /** To be mounted into this run's sandbox, and no other. */
  public Path socket() {
    return socket;
  }

  /** Ends every connection at once, and takes no new one. */
  public void cut() {
    sockets.close();
    router.end();
  }

  /** Cuts every connection, then waits a moment for calls in flight to report their usage. */
  @Override
  public void close() {
    cut();
    onClose.accept(this);
    try {
      Files.deleteIfExists(socket);
      if (places.tryAcquire(MOST_CONNECTIONS, SETTLING.toMillis(), TimeUnit.MILLISECONDS)) {
        places.release(MOST_CONNECTIONS);
      }
    } catch (IOException e) {
      LOG.log(WARNING, "Cannot remove " + socket, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void acceptAll() {
    while (listener.isOpen()) {
      try {
        admit(listener.accept());
      } catch (IOException e) {
        // Out of file descriptors, most likely: trying again at once would spin.
        LOG.log(DEBUG, "A connection was not accepted", e);
        LockSupport.parkNanos(ACCEPT_PAUSE.toNanos());
      }
    }
  }

  private void admit(SocketChannel channel) throws IOException {
    sockets.add(channel);
    Connection connection =
        new Connection(
            Channels.newInputStream(channel),
            Channels.newOutputStream(channel),
            channel::shutdownOutput,
            () -> sockets.close(channel));
    if (places.tryAcquire()) {
      Thread.ofVirtual().name("gateway-connection").start(() -> serve(connection));
      return;
    }
    try (connection) {
      new Client(connection)
          .answer(
              Answer.text(
                  503,
                  "This run has %d connections open, which is the most. Close some."
                      .formatted(MOST_CONNECTIONS)));
    }
  }

  private void serve(Connection connection) {
    try (connection) {
      router.serve(new Client(connection));
    } catch (IOException e) {
      LOG.log(DEBUG, "A connection ended early", e);
    } finally {
      places.release();
    }
  }
}
