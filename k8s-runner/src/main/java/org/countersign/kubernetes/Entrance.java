package org.countersign.kubernetes;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.countersign.core.Sha256;
import org.countersign.sidecar.Greeting;
import org.countersign.sidecar.Splice;

/**
 * The gateway's side of the pods. It leads a bot's connection to its run's door, and a sidecar's
 * link to its server. It also keeps the canary: a second port, which no run's policy allows.
 */
public final class Entrance implements AutoCloseable {
  private static final int DIAL_MILLIS = 2000;

  /** A bot shares its pod's address, and so can knock without a token. */
  private static final int MOST_FROM_ONE_ADDRESS = 400;

  /** What a token stands for, by its hash. Nothing, unless it is that of a live pod or run. */
  public interface Register {
    Optional<InetSocketAddress> serverOf(String tokenHash);

    /** The unix socket of the run's door. */
    Optional<Path> doorOf(String tokenHash);

    /** One of the run's connections has ended. */
    default void left(String tokenHash) {}
  }

  private final Register register;
  private final Listener runs;
  private final Listener canary;
  private final Map<SocketChannel, Greeting.Purpose> open = new ConcurrentHashMap<>();
  private final Map<InetAddress, Integer> knocking = new ConcurrentHashMap<>();

  public Entrance(InetAddress address, int port, int canaryPort, Register register) {
    this.register = register;
    // First, so that whoever reaches the gateway could reach the canary.
    canary = new Listener(new InetSocketAddress(address, canaryPort), SocketChannel::close);
    runs = new Listener(new InetSocketAddress(address, port), this::admit);
  }

  public int port() {
    return runs.port();
  }

  public int canaryPort() {
    return canary.port();
  }

  private void admit(SocketChannel pod) throws IOException {
    try (pod) {
      Greeting greeting = greet(pod);
      open.put(pod, greeting.purpose());
      String hash = Sha256.hex(greeting.token());
      if (greeting.purpose() == Greeting.Purpose.LINK) {
        Optional<InetSocketAddress> server = register.serverOf(hash);
        if (server.isPresent()) {
          toServer(pod, server.get(), greeting);
        }
      } else {
        Optional<Path> door = register.doorOf(hash);
        if (door.isPresent()) {
          Splice.join(pod, SocketChannel.open(UnixDomainSocketAddress.of(door.get())));
          register.left(hash);
        }
      }
    } finally {
      open.remove(pod);
    }
  }

  private Greeting greet(SocketChannel pod) throws IOException {
    InetAddress from = pod.socket().getInetAddress();
    try {
      if (knocking.merge(from, 1, Integer::sum) > MOST_FROM_ONE_ADDRESS) {
        throw new IOException("Too many connections without a token.");
      }
      return Greeting.receive(pod);
    } finally {
      knocking.computeIfPresent(from, (_, count) -> count == 1 ? null : count - 1);
    }
  }

  private static void toServer(SocketChannel pod, InetSocketAddress address, Greeting greeting)
      throws IOException {
    try (SocketChannel server = SocketChannel.open()) {
      server.socket().connect(address, DIAL_MILLIS);
      server.setOption(StandardSocketOptions.TCP_NODELAY, true);
      greeting.send(server);
      Splice.join(pod, server);
    }
  }

  /** Takes no new connection, sends the links to another gateway, and lets bots' calls finish. */
  public void drain(Duration patience) {
    runs.close();
    open.forEach((channel, purpose) -> {
      if (purpose == Greeting.Purpose.LINK) {
        Splice.close(channel);
      }
    });
    for (long end = System.nanoTime() + patience.toNanos();
        !open.isEmpty() && end - System.nanoTime() > 0; ) {
      LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
    }
  }

  @Override
  public void close() {
    runs.close();
    canary.close();
    open.keySet().forEach(Splice::close);
  }
}
