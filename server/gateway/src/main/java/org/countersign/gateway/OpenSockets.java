package org.countersign.gateway;

import static java.lang.System.Logger.Level.DEBUG;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Every socket of one run, on both sides, so that all can be cut at once. */
final class OpenSockets implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(OpenSockets.class.getName());

  private final Set<Closeable> sockets = new HashSet<>();
  private boolean closed;

  /** Adds a socket, or closes it and throws if the run is over. */
  synchronized void add(Closeable socket) throws IOException {
    if (closed) {
      socket.close();
      throw new ClosedChannelException();
    }
    sockets.add(socket);
  }

  void close(Closeable socket) {
    synchronized (this) {
      sockets.remove(socket);
    }
    try {
      socket.close();
    } catch (IOException e) {
      LOG.log(DEBUG, "A socket did not close cleanly", e);
    }
  }

  @Override
  public void close() {
    List<Closeable> open;
    synchronized (this) {
      closed = true;
      open = List.copyOf(sockets);
    }
    open.forEach(this::close);
  }
}
