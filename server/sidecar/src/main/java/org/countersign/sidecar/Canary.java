package org.countersign.sidecar;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Finds out whether the pod's network policy is enforced, by dialling what it must not reach. */
final class Canary {
  private static final Duration SHORTEST_SILENCE = Duration.ofMillis(100);
  private static final Duration LONGEST_SILENCE = Duration.ofSeconds(2);
  private static final Duration PAUSE = Duration.ofMillis(200);

  /** So that one lost packet does not pass for a policy. */
  private static final int DIALS = 3;

  private Canary() {}

  /**
   * Whether it still answers when the patience is used up.
   *
   * @param roundTrip to the gateway, which is the same pod
   */
  static boolean keepsAnswering(InetSocketAddress canary, Duration roundTrip, Duration patience)
      throws IOException {
    long silence =
        Math.clamp(10 * roundTrip.toNanos(), SHORTEST_SILENCE.toNanos(), LONGEST_SILENCE.toNanos());
    long deadline = System.nanoTime() + patience.toNanos();
    while (answers(canary, silence)) {
      if (System.nanoTime() - deadline >= 0) {
        return true;
      }
      LockSupport.parkNanos(PAUSE.toNanos());
      // Once it has answered, a short silence no longer convinces.
      silence = Math.max(silence, LONGEST_SILENCE.toNanos() / 2);
    }
    return false;
  }

  /** The kernel completes a connection by itself, so a process that is kept waiting misses none. */
  private static boolean answers(InetSocketAddress canary, long silenceNanos) throws IOException {
    List<SocketChannel> dials = new ArrayList<>();
    try {
      for (int i = 0; i < DIALS; i++) {
        SocketChannel dial = SocketChannel.open();
        dials.add(dial);
        dial.configureBlocking(false);
        try {
          dial.connect(canary);
        } catch (IOException rejected) {
          dial.close();
        }
      }
      for (long end = System.nanoTime() + silenceNanos; end - System.nanoTime() > 0; ) {
        LockSupport.parkNanos(end - System.nanoTime());
      }
      return dials.stream().anyMatch(Canary::isConnected);
    } finally {
      dials.forEach(Splice::close);
    }
  }

  private static boolean isConnected(SocketChannel dial) {
    try {
      return dial.finishConnect();
    } catch (IOException rejected) {
      return false;
    }
  }
}
