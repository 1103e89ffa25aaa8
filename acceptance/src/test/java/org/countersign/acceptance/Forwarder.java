package org.countersign.acceptance;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntSupplier;
import org.countersign.sidecar.Splice;

/** Offers a port of this process's loopback at another address, over a line that can be cut. */
public final class Forwarder implements AutoCloseable {
  private final Set<SocketChannel> open = ConcurrentHashMap.newKeySet();
  private final ServerSocketChannel listener;
  private final String address;
  private volatile boolean cut;

  /** {@code target} is asked for each connection. */
  public Forwarder(String address, IntSupplier target) throws IOException {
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

  private void forward(SocketChannel near, IntSupplier target) {
    open.add(near);
    try (near) {
      if (cut) {
        return;
      }
      SocketChannel far =
          SocketChannel.open(
              new InetSocketAddress(InetAddress.getLoopbackAddress(), target.getAsInt()));
      near.socket().setTcpNoDelay(true);
      far.socket().setTcpNoDelay(true);
      Splice.join(near, far);
    } catch (IOException refused) {
      // The client sees its connection end.
    } finally {
      open.remove(near);
    }
  }

  /** Ends each connection where it is, and each new one at once. */
  public void cut() {
    cut = true;
    open.forEach(Splice::close);
  }

  public void mend() {
    cut = false;
  }

  public String address() {
    return address + ":" + listener.socket().getLocalPort();
  }

  @Override
  public void close() {
    Splice.close(listener);
  }
}
