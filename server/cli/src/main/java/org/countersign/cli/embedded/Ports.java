package org.countersign.cli.embedded;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.channels.ServerSocketChannel;
import org.countersign.core.Refusal;

/** TCP ports on the loopback address. */
final class Ports {
  static final String LOOPBACK = "127.0.0.1";

  private Ports() {}

  /** The wanted port if it is free, or for 0 any free one. */
  static int free(int wanted) {
    try (ServerSocketChannel probe = ServerSocketChannel.open(StandardProtocolFamily.INET)) {
      return probe.bind(new InetSocketAddress(LOOPBACK, wanted)).socket().getLocalPort();
    } catch (IOException e) {
      throw Refusal.unavailable(
          "port-busy",
          "Port %d on %s cannot be used: %s.".formatted(wanted, LOOPBACK, e.getMessage()),
          "Choose another with --port N, or any free one with --port 0.",
          e);
    }
  }
}
