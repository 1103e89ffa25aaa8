package org.countersign.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.gateway.Peer.ask;
import static org.countersign.gateway.Peer.chunk;
import static org.countersign.gateway.Peer.message;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.countersign.core.egress.EgressRules;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class EgressProxyTest {
  private static final String OK = message("HTTP/1.1 200 OK", "fine");

  private final List<String> lookedUp = new CopyOnWriteArrayList<>();
  private final RecordedEvents events = new RecordedEvents();
  private final Gateway gateway =
      new Gateway(name -> {
        lookedUp.add(name);
        return List.of(Site.LOOPBACK);
      });

  @AfterEach
  void close() {
    gateway.close();
  }

  @Test
  void aTunnelCarriesEarlyBytesAndOutlivesAHalfClose() throws Exception {
    try (Site site = new Site((_, peer) -> peer.send("got " + peer.rest()))) {
      String early = "\0\u00ff\r\n".repeat(50_000);
      assertThat(ask(open("localhost:" + site.port()), connect(site.address()) + early))
          .isEqualTo("HTTP/1.1 200 Connection established\r\n\r\ngot " + early);
      assertThat(events.decisions).containsExactly("allowed " + site.address());
    }
  }

  @Test
  void anUnlistedHostIsNeitherLookedUpNorDialled() throws Exception {
    try (Site site = Site.answering(OK)) {
      Door door = open("portal.test");
      assertThat(ask(door, connect("files.test:443")))
          .startsWith("HTTP/1.1 403")
          .contains("add files.test to network");
      assertThat(ask(door, get(site, "/"))).startsWith("HTTP/1.1 403");
      assertThat(events.decisions)
          .containsExactly("refused files.test:443", "refused " + site.address());
      assertThat(lookedUp).isEmpty();
      assertThat(site.requests).isEmpty();
    }
  }

  @Test
  void aListedNameThatResolvesToLoopbackIsRefused() throws Exception {
    try (Site site = Site.answering(OK)) {
      String host = "portal.test:" + site.port();
      assertThat(ask(open(host), connect(host))).startsWith("HTTP/1.1 403").contains("loopback");
    }
  }

  @Test
  void oneConnectionServesSeveralHostsAndEachRequestIsJudged() throws Exception {
    try (Site first = Site.answering(message("HTTP/1.1 303 See Other\r\nLocation: /x", ""));
        Site second = Site.answering(OK);
        Site unlisted = Site.answering(OK);
        Peer bot = Peer.at(open(first.address(), second.address()))) {
      bot.send(
          "GET http://%s/@acme%%2fui/../a?b=|c HTTP/1.1\r\n".formatted(first.address())
              + "Host: other.test\r\nAuthorization: one\r\nProxy-Authorization: two\r\n\r\n"
              + get(second, "?q")
              + get(unlisted, "/"));
      assertThat(bot.readMessage()).startsWith("HTTP/1.1 303").contains("Location: /x");
      assertThat(bot.readMessage()).endsWith("fine");
      assertThat(bot.readMessage()).startsWith("HTTP/1.1 403");
      assertThat(first.requests)
          .singleElement()
          .asString()
          .startsWith("GET /@acme%2fui/../a?b=|c HTTP/1.1")
          .contains("Host: " + first.address(), "Authorization: one")
          .doesNotContain("other.test", "two");
      assertThat(second.requests.getFirst()).startsWith("GET /?q ").doesNotContain("one");
      assertThat(unlisted.requests).isEmpty();
    }
  }

  @Test
  void anUploadIsInvitedAndPassedOn() throws Exception {
    try (Site site = Site.answering("HTTP/1.1 103 Early Hints\r\n\r\n" + OK);
        Peer bot = Peer.at(open(site.address()))) {
      bot.send(
          "PUT http://%s/a HTTP/1.1\r\n".formatted(site.address())
              + "Expect: 100-continue\r\nTransfer-Encoding: chunked\r\n\r\n");
      assertThat(bot.readMessage()).startsWith("HTTP/1.1 100");
      bot.send(chunk("jar") + chunk(""));
      assertThat(bot.readMessage()).endsWith("fine");
      assertThat(site.requests.getFirst()).endsWith(chunk("jar") + chunk(""));
    }
  }

  @Test
  void anAnswerToHeadKeepsItsLengthAndHasNoBody() throws Exception {
    try (Site site = Site.answering("HTTP/1.1 200 OK\r\nContent-Length: 7\r\n\r\n")) {
      String head = get(site, "/").replace("GET", "HEAD");
      assertThat(ask(open(site.address()), head + head))
          .isEqualTo("HTTP/1.1 200 OK\r\nContent-Length: 7\r\n\r\n".repeat(2));
    }
  }

  @Test
  void anAnswerWithoutALengthIsFramedForTheClient() throws Exception {
    try (Site site = Site.answering("HTTP/1.0 200 OK\r\n\r\nold")) {
      Door door = open(site.address());
      assertThat(ask(door, get(site, "/"))).endsWith(chunk("old") + chunk(""));
      assertThat(ask(door, get(site, "/").replace("1.1", "1.0"))).endsWith("close\r\n\r\nold");
    }
  }

  @Test
  void aCutDownloadDoesNotLookComplete() throws Exception {
    try (Site site =
        Site.answering("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n" + chunk("half"))) {
      assertThat(ask(open(site.address()), get(site, "/"))).endsWith(chunk("half"));
    }
  }

  @Test
  void aListedHostThatIsDownGives502() throws Exception {
    String host = "127.0.0.1:" + Site.closedPort();
    assertThat(ask(open(host), connect(host)))
        .startsWith("HTTP/1.1 502")
        .contains("is allowed, but cannot be reached");
  }

  @ParameterizedTest
  @CsvSource({
    "nonsense, 400",
    "GET https://portal.test/ HTTP/1.1, 403",
    "CONNECT portal.test:99999 HTTP/1.1, 403",
    "OPTIONS * HTTP/1.1, 403",
    "POST /v1/messages HTTP/1.1, 403",
  })
  void allElseIsRefused(String line, int status) throws Exception {
    assertThat(ask(open("portal.test"), line + "\r\n\r\n")).startsWith("HTTP/1.1 " + status);
    assertThat(lookedUp).isEmpty();
  }

  private Door open(String... hosts) {
    return gateway.open(
        new RunAccess(EgressRules.of(List.of(hosts), true), null), events, _ -> Ruling.ALLOWED);
  }

  private static String connect(String host) {
    return "CONNECT " + host + " HTTP/1.1\r\n\r\n";
  }

  private static String get(Site site, String path) {
    return "GET http://" + site.address() + path + " HTTP/1.1\r\n\r\n";
  }
}
