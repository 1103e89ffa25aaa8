package org.countersign.acceptance;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.countersign.core.Json;
import org.countersign.core.egress.EgressRules;
import org.countersign.gateway.Admission;
import org.countersign.gateway.Door;
import org.countersign.gateway.Gateway;
import org.countersign.gateway.ModelCall;
import org.countersign.gateway.Ruling;
import org.countersign.gateway.RunAccess;
import org.countersign.gateway.RunEvents;

/**
 * Downloads through a tunnel of the gateway's and one of Squid's, in turns. Each is entered at its
 * own socket, so the relay inside a sandbox is not measured.
 */
final class TunnelBench {
  private static final int ROUNDS = 5;
  private static final int MEBIBYTES = 512;
  private static final double LEAST_SHARE = 0.7;
  private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");

  private TunnelBench() {}

  public static void main(String[] arguments) throws IOException {
    System.out.println(Json.write(measure()));
  }

  static List<Bench.Row> measure() throws IOException {
    System.err.println("Downloading through the gateway and through Squid");
    InetSocketAddress squidsPort;
    try (ServerSocket free = new ServerSocket(0, 1, LOOPBACK)) {
      squidsPort = new InetSocketAddress(LOOPBACK, free.getLocalPort());
    }
    double[] ours = new double[ROUNDS];
    double[] squids = new double[ROUNDS];
    Process squid = startSquid(squidsPort.getPort());
    try (ServerSocket source = new ServerSocket(0, 1, LOOPBACK);
        Gateway gateway = new Gateway(_ -> List.of())) {
      Thread.ofPlatform().daemon().start(() -> serve(source));
      String host = "127.0.0.1:" + source.getLocalPort();
      Counter counter = new Counter();
      Door door =
          gateway.open(
              new RunAccess(EgressRules.of(List.of(host), true), null),
              counter,
              _ -> Ruling.ALLOWED);
      for (int round = 0; round < ROUNDS; round++) {
        ours[round] = download(UnixDomainSocketAddress.of(door.socket()), host);
        squids[round] = download(squidsPort, host);
      }
      assertThat(counter.bytes).hasValue(ROUNDS * ((long) MEBIBYTES << 20));
    } finally {
      squid.destroy();
    }
    double speed = median(ours);
    double least = Math.rint(LEAST_SHARE * median(squids));
    return List.of(
        new Bench.Row(
            "tunnel, at least 0.7 times Squid's %.0f MiB/s".formatted(median(squids)),
            speed,
            least,
            "MiB/s",
            Math.round(100 * speed / least) / 100.0,
            speed >= least));
  }

  private static Process startSquid(int port) throws IOException {
    Path settings = Files.createTempFile("squid", ".conf");
    try {
      Files.writeString(
          settings,
          """
          http_port 127.0.0.1:%d
          udp_incoming_address 127.0.0.1
          http_access allow to_localhost
          visible_hostname localhost
          access_log none
          cache_log /dev/null
          pid_filename none
          pinger_enable off
          shutdown_lifetime 0 seconds
          max_filedescriptors 1024
          """
              .formatted(port));
      Files.setPosixFilePermissions(settings, PosixFilePermissions.fromString("rw-r--r--"));
      Process squid =
          new ProcessBuilder("/usr/sbin/squid", "-N", "-d1", "-nbench" + port, "-f" + settings)
              .redirectErrorStream(true)
              .start();
      assertThat(squid.inputReader(US_ASCII).lines().anyMatch(it -> it.contains("Accepting HTTP")))
          .as("Squid has started")
          .isTrue();
      return squid;
    } finally {
      Files.delete(settings);
    }
  }

  private static void serve(ServerSocket source) {
    byte[] mebibyte = new byte[1 << 20];
    while (!source.isClosed()) {
      try (Socket client = source.accept()) {
        for (int i = 0; i < MEBIBYTES; i++) {
          client.getOutputStream().write(mebibyte);
        }
      } catch (IOException e) {
        // The measurement is over, or it will find its download short.
      }
    }
  }

  /** In MiB a second. */
  private static double download(SocketAddress proxy, String host) throws IOException {
    ByteBuffer buffer = ByteBuffer.allocateDirect(256 * 1024);
    long start = System.nanoTime();
    long total = 0;
    try (SocketChannel channel = SocketChannel.open(proxy)) {
      channel.write(
          US_ASCII.encode("CONNECT %s HTTP/1.1\r\nHost: %s\r\n\r\n".formatted(host, host)));
      for (int read = 0; read >= 0; read = channel.read(buffer.clear())) {
        total += read;
      }
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    assertThat(total >> 20).isEqualTo(MEBIBYTES);
    return MEBIBYTES / seconds;
  }

  private static double median(double[] values) {
    return Math.rint(Arrays.stream(values).sorted().toArray()[values.length / 2]);
  }

  private static final class Counter implements RunEvents {
    final AtomicLong bytes = new AtomicLong();

    @Override
    public void decided(String hostAndPort, boolean allowed, String reason) {}

    @Override
    public void carried(String hostAndPort, long sent, long received) {
      bytes.addAndGet(received);
    }

    @Override
    public Admission admit(ModelCall call) {
      return new Admission.Refused("There is no model.");
    }
  }
}
