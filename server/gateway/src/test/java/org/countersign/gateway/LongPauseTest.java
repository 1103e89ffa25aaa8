package org.countersign.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.gateway.Peer.chunk;
import static org.countersign.gateway.Peer.message;

import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.countersign.core.egress.EgressRules;
import org.countersign.core.team.Api;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

@EnabledIfEnvironmentVariable(
    named = "COUNTERSIGN_TEST_ALL",
    matches = "1",
    disabledReason = "Slow: runs with --all.")
class LongPauseTest {
  @Test
  @Timeout(180)
  void noWayOutHoldsAnEventBackOrCutsAStreamThatPauses() throws Exception {
    CountDownLatch firstSeen = new CountDownLatch(1);
    Site.Script script =
        (_, peer) -> {
          peer.readMessage();
          peer.send(
              "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n"
                  + chunk("data: {\"a\":1}\n\n"));
          firstSeen.await();
          peer.send(chunk("data: {\"b\":1}\n\n"));
          Thread.sleep(Duration.ofSeconds(70));
          peer.send(chunk("data: {\"c\":1}\n\n") + chunk(""));
        };
    try (Site site = new Site(script);
        Gateway gateway = new Gateway(_ -> List.of())) {
      String host = site.address();
      ModelAccess access =
          new ModelAccess(Api.OPENAI, URI.create("http://" + host), "key-7741-x", "m");
      Door door =
          gateway.open(
              new RunAccess(EgressRules.of(List.of(host), true), access),
              new RecordedEvents(),
              _ -> Ruling.ALLOWED);
      try (Peer model = Peer.at(door);
          Peer plain = Peer.at(door);
          Peer tunnel = Peer.at(door)) {
        model.send(message("POST /v1/responses HTTP/1.1", "{}"));
        plain.send("GET http://%s/ HTTP/1.1\r\n\r\n".formatted(host));
        tunnel.send("CONNECT %s HTTP/1.1\r\n\r\nGET / HTTP/1.1\r\n\r\n".formatted(host));
        List<Peer> bots = List.of(model, plain, tunnel);
        for (Peer bot : bots) {
          bot.until("data: {\"a\":1}\n\n");
        }
        firstSeen.countDown();
        for (Peer bot : bots) {
          assertThat(bot.until("\r\n" + chunk("")))
              .containsSubsequence("data: {\"b\":1}", "data: {\"c\":1}")
              .doesNotContain("error");
        }
      }
    }
  }
}
