package org.countersign.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.gateway.Peer.ask;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import org.countersign.core.Home;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.egress.EgressRules;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What passes through a tunnel. A scripted proxy stands for every host, and keeps what it gets. */
@Timeout(60)
class TunnelTest {
  private static final String GRANTED = "HTTP/1.1 200 Connection established\r\n\r\n";

  private final RecordedEvents events = new RecordedEvents();
  private final BlockingQueue<String> arrived = new LinkedBlockingQueue<>();
  private Site proxy;
  private Gateway gateway;

  @BeforeEach
  void start() throws Exception {
    proxy =
        new Site((site, peer) -> {
          site.requests.add(peer.readMessage());
          peer.send("HTTP/1.0 200 OK\r\n\r\n");
          arrived.add(peer.rest());
        });
    CompanyNetwork network =
        CompanyNetwork.of(
            new Home(Path.of("/")), _ -> ("proxy=" + proxy.address()).getBytes(UTF_8));
    gateway = new Gateway(new Uplink(network, _ -> List.of()));
  }

  @AfterEach
  void stop() throws Exception {
    gateway.close();
    proxy.close();
  }

  @ParameterizedTest
  @CsvSource({
    "api.test, api.test, 16384, true",
    "api.test, API.Test, 3, true",
    "api.test, other.test, 16384, false",
    "api.test, other.test, 1, false",
    "api.test, www.api.test, 16384, false",
    "api.test, , 16384, false",
    "nexus, , 16384, true",
    "nexus, other.test, 16384, false",
  })
  void theTlsNameMustBeTheTunnelsHost(String host, String name, int recordSize, boolean passes)
      throws Exception {
    String hello = hello(name, recordSize);
    assertThat(ask(open(null), connect(host) + hello))
        .isEqualTo(GRANTED + (passes ? "" : Opening.DENIED));
    assertThat(arrived.take()).isEqualTo(passes ? hello : "");
    assertThat(events.decisions.getLast()).startsWith(passes ? "allowed" : "refused");
  }

  @Test
  void aGreetingThatIsCutShortOrComesSecondGoesNowhere() throws Exception {
    String hello = hello("api.test", 16384);
    for (String sent : List.of(hello.substring(0, 60), "\25\3\3\0\2\1\0" + hello)) {
      assertThat(ask(open(null), connect("api.test") + sent)).endsWith(Opening.DENIED);
      assertThat(arrived.take()).isEmpty();
    }
  }

  @Test
  void refusedHostsAndLoopbackNeverReachTheProxy() throws Exception {
    try (Site local = new Site((_, peer) -> peer.send("I speak first"));
        Peer bot = Peer.at(open(null, local.address()))) {
      bot.send("CONNECT " + local.address() + " HTTP/1.1\r\n\r\n");
      assertThat(bot.rest()).isEqualTo(GRANTED + "I speak first");
    }
    assertThat(ask(open(null), connect("other.test"))).startsWith("HTTP/1.1 403");
    assertThat(proxy.requests).isEmpty();
  }

  @Test
  void theUploadLimitIsForAllHostsTogether() throws Exception {
    Door door = open(10L);
    ask(door, connect("api.test") + "0123456789");
    assertThat(arrived.take()).isEqualTo("0123456789");
    ask(door, connect("nexus") + "x");
    assertThat(arrived.take()).isEmpty();
    assertThat(ask(door, connect("api.test"))).startsWith("HTTP/1.1 403").contains("upload limit");
    assertThat(proxy.requests).hasSize(2);
  }

  @Test
  void aPlainUploadOverTheLimitIsToldWhy() throws Exception {
    try (Site site = Site.answering(Peer.message("HTTP/1.1 200 OK", ""))) {
      String put = Peer.message("PUT http://" + site.address() + "/ HTTP/1.1", "x".repeat(2000));
      assertThat(ask(open(1000L, site.address()), put))
          .startsWith("HTTP/1.1 403")
          .contains("upload limit of 1000 bytes");
    }
  }

  private Door open(Long upload, String... hosts) {
    List<String> rules = hosts.length == 0 ? List.of("api.test", "nexus") : List.of(hosts);
    return gateway.open(
        new RunAccess(EgressRules.of(rules, true), null, upload), events, _ -> Ruling.ALLOWED);
  }

  private static String connect(String host) {
    return "CONNECT " + host + ":443 HTTP/1.1\r\n\r\n";
  }

  /** The JDK's own greeting, in records of this size. */
  private static String hello(String name, int recordSize) throws Exception {
    SSLEngine engine = SSLContext.getDefault().createSSLEngine();
    engine.setUseClientMode(true);
    SSLParameters parameters = engine.getSSLParameters();
    parameters.setServerNames(name == null ? List.of() : List.of(new SNIHostName(name)));
    engine.setSSLParameters(parameters);
    ByteBuffer sent = ByteBuffer.allocate(engine.getSession().getPacketBufferSize());
    engine.wrap(ByteBuffer.allocate(0), sent);
    StringBuilder records = new StringBuilder();
    for (int at = 5; at < sent.position(); at += recordSize) {
      int size = Math.min(recordSize, sent.position() - at);
      records.append("\26\3\1").append((char) (size >> 8)).append((char) (size & 0xFF));
      records.append(new String(sent.array(), at, size, ISO_8859_1));
    }
    return records.toString();
  }
}
