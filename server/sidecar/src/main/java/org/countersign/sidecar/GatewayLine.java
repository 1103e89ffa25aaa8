package org.countersign.sidecar;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;

/** The pod's connections to the gateway, each of which starts with its token. */
final class GatewayLine {
  /** Longer than a gateway takes to be replaced. */
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  /** A new pod's first packet is often dropped, and the kernel would wait a second to repeat it. */
  private static final int FIRST_TRY_MILLIS = 50;

  private static final int LONGEST_TRY_MILLIS = 3000;

  /** More than the gateway takes from one run, so that it is the one to say so. */
  private static final int MOST_CONNECTIONS = 300;

  private final InetSocketAddress gateway;
  private final String token;
  private volatile Duration roundTrip = Duration.ZERO;

  GatewayLine(InetSocketAddress gateway, String token) {
    this.gateway = gateway;
    this.token = token;
  }

  /** How long the last connection took to make. */
  Duration roundTrip() {
    return roundTrip;
  }

  SocketChannel dial(Greeting.Purpose purpose) throws IOException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    for (int millis = FIRST_TRY_MILLIS; ; millis = Math.min(2 * millis, LONGEST_TRY_MILLIS)) {
      SocketChannel channel = SocketChannel.open();
      long began = System.nanoTime();
      try {
        channel.socket().connect(gateway, millis);
        roundTrip = Duration.ofNanos(System.nanoTime() - began);
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
        new Greeting(purpose, token).send(channel);
        return channel;
      } catch (IOException e) {
        channel.close();
        if (System.nanoTime() - deadline > 0) {
          throw e;
        }
        LockSupport.parkNanos(began + Duration.ofMillis(millis).toNanos() - System.nanoTime());
      }
    }
  }

  /** Passes the bot's connections on, until the listener is closed. */
  void relay(ServerSocketChannel listener) {
    Semaphore places = new Semaphore(MOST_CONNECTIONS);
    while (listener.isOpen()) {
      places.acquireUninterruptibly();
      try {
        SocketChannel bot = listener.accept();
        Thread.ofVirtual()
            .start(() -> {
              try (bot) {
                bot.setOption(StandardSocketOptions.TCP_NODELAY, true);
                Splice.join(bot, dial(Greeting.Purpose.PROXY));
              } catch (IOException ignored) {
                // The bot sees its connection end.
              } finally {
                places.release();
              }
            });
      } catch (IOException e) {
        places.release();
        LockSupport.parkNanos(Duration.ofMillis(FIRST_TRY_MILLIS).toNanos());
      }
    }
  }
}
