package org.countersign.kubernetes;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.countersign.core.Refusal;
import org.countersign.sidecar.Splice;

/** A TCP port, with a thread for each connection. */
final class Listener implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(Listener.class.getName());
  private static final int BACKLOG = 1024;
  private static final Duration PAUSE = Duration.ofMillis(100);

  /** Takes a connection over. If it throws, the connection is closed. */
  interface Handler {
    void take(SocketChannel channel) throws IOException;
  }

  private final ServerSocketChannel port;

  Listener(InetSocketAddress address, Handler handler) {
    try {
      port = ServerSocketChannel.open().bind(address, BACKLOG);
    } catch (IOException e) {
      throw Refusal.unavailable(
          "port-taken",
          "Cannot listen on %s: %s.".formatted(address, e.getMessage()),
          "Check the address, and that no other program has the port.",
          e);
    }
    Thread.ofPlatform().daemon().name("port-" + address.getPort()).start(() -> accept(handler));
  }

  int port() {
    return port.socket().getLocalPort();
  }

  private void accept(Handler handler) {
    while (port.isOpen()) {
      try {
        SocketChannel channel = port.accept();
        Thread.ofVirtual().start(() -> serve(channel, handler));
      } catch (IOException e) {
        LockSupport.parkNanos(PAUSE.toNanos());
      }
    }
  }

  private static void serve(SocketChannel channel, Handler handler) {
    try {
      channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
      handler.take(channel);
    } catch (IOException | RuntimeException e) {
      LOG.log(
          e instanceof IOException ? System.Logger.Level.DEBUG : System.Logger.Level.WARNING,
          "A connection was dropped.",
          e);
      Splice.close(channel);
    }
  }

  @Override
  public void close() {
    Splice.close(port);
  }
}
