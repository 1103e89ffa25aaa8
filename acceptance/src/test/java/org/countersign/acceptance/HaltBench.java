package org.countersign.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.countersign.cli.invocation.ProcessIdentity;
import org.countersign.core.Json;

/** Halts a bot that is sending, and times the end of its traffic and of its processes. */
final class HaltBench {
  private static final int HALTS = 10;

  private HaltBench() {}

  /** Each time runs from before the halt's request is sent. */
  static List<Bench.Row> measure(Installation installation) throws IOException {
    System.err.printf("Halting a running bot %d times%n", HALTS);
    double traffic = 0;
    double process = 0;
    try (ServerSocket sink = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      sink.setSoTimeout(60_000);
      String address = "127.0.0.1:" + sink.getLocalPort();
      SampleTeam team =
          new SampleTeam(installation)
              .worker(
                  "trap '' TERM; while :; do echo x; sleep 0.005; done | socat -u - TCP:"
                      + address
                      + "; sleep 600");
      team.worker.put("network", List.of(address));
      team.apply();
      for (int i = 0; i < HALTS; i++) {
        String body =
            Json.write(
                Map.of(
                    "scope",
                    "task",
                    "target",
                    team.submit(SampleTeam.BRIEF),
                    "reason",
                    "A measurement."));
        try (Socket bot = sink.accept()) {
          bot.getInputStream().readNBytes(40);
          List<ProcessHandle> sandbox =
              ProcessHandle.of(installation.pid()).orElseThrow().descendants().toList();
          assertThat(sandbox).hasSizeGreaterThan(2);
          var silent = new FutureTask<>(() -> closing(bot));
          var gone = new FutureTask<>(() -> ending(sandbox));
          Stream.of(silent, gone).forEach(Thread.ofPlatform().daemon()::start);
          long start = System.nanoTime();
          assertThat(installation.api("POST", "/teams/" + team.name + "/halts", body).statusCode())
              .isEqualTo(200);
          traffic = Math.max(traffic, (silent.get(30, TimeUnit.SECONDS) - start) / 1e6);
          process = Math.max(process, (gone.get(30, TimeUnit.SECONDS) - start) / 1e6);
        } catch (InterruptedException | ExecutionException | TimeoutException e) {
          throw new AssertionError(e);
        }
      }
    }
    return List.of(
        Bench.Row.of("halt to no traffic, slowest", traffic, 250, "ms"),
        Bench.Row.of("halt to no process, slowest", process, 1000, "ms"));
  }

  private static long closing(Socket bot) {
    try {
      bot.getInputStream().transferTo(OutputStream.nullOutputStream());
    } catch (IOException reset) {
      // An end all the same.
    }
    return System.nanoTime();
  }

  private static long ending(List<ProcessHandle> processes) {
    while (processes.stream().anyMatch(ProcessIdentity::isRunning)) {
      LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
    }
    return System.nanoTime();
  }
}
