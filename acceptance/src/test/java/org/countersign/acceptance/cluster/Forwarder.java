package org.countersign.acceptance.cluster;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.function.IntSupplier;
import org.countersign.sidecar.Splice;

/** Offers a port of this process's loopback at another address. */
final class Forwarder implements AutoCloseable {
  private final ServerSocketChannel listener;
  private final String address;

  /** {@code target} is asked for each connection. */
  Forwarder(String address, IntSupplier target) throws IOException {
    this.address = address;
    listener =
        ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.ofLiteral(address), 0));
    Thread.ofPlatform()
        .daemon()
        .start(() -> {
          try {
            while (true) {
              SocketChannel near = listener.accept();
              Thread.ofVirtual().start(() -> forward(near, target));
            }
          } catch (IOException closed) {
            // The test is over.
          }
        });
  }

  private static void forward(SocketChannel near, IntSupplier target) {
    try (near) {
      SocketChannel far =
          SocketChannel.open(
              new InetSocketAddress(InetAddress.getLoopbackAddress(), target.getAsInt()));
      near.socket().setTcpNoDelay(true);
      far.socket().setTcpNoDelay(true);
      Splice.join(near, far);
    } catch (IOException refused) {
      // The client sees its connection end.
    }
  }

  String address() {
    return address + ":" + listener.socket().getLocalPort();
  }

  @Override
  public void close() {
    Splice.close(listener);
  }
}
