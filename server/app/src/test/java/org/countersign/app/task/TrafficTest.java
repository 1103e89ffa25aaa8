package org.countersign.app.task;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.countersign.core.task.RunView;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrafficTest {
  @Test
  void aRunsRecordHasItsHostsAndTheirBytesAndTheUploadLimitHolds(@TempDir Path folder)
      throws IOException {
    HttpServer site =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            0,
            "/",
            exchange -> {
              try (exchange) {
                exchange.getRequestBody().readAllBytes();
                exchange.sendResponseHeaders(200, 50_000);
                exchange.getResponseBody().write(new byte[50_000]);
              }
            });
    site.start();
    try {
      String host = "127.0.0.1:" + site.getAddress().getPort();
      TestTeam team = new TestTeam(folder);
      team.worker =
          "for i in 1 2; do head -c 6000 /dev/zero | curl -so /dev/null --data-binary @- %s; done; %s"
              .formatted(host, team.worker);
      team.workerKeys.put("network", List.of(host));
      team.workerKeys.put("limits", Map.of("upload", "10KiB"));
      team.apply();

      RunView run = team.drain(team.submit(TestTeam.BRIEF)).runs().getFirst();

      assertThat(run.notes()).contains("The bot coder may reach " + host + ".");
      assertThat(run.hosts()).extracting(RunView.Host::allowed).containsExactly(true, false);
      assertThat(run.hosts().getFirst().bytesSent()).isBetween(6000L, 10_240L);
      assertThat(run.hosts().getFirst().bytesReceived()).isBetween(50_000L, 51_000L);
      assertThat(run.hosts().getLast().reason()).contains("upload limit of 10240 bytes");
    } finally {
      site.stop(0);
    }
  }
}
