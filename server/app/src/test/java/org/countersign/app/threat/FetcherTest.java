package org.countersign.app.threat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.app.task.TestTeam.refuses;
import static org.countersign.app.threat.FeedServer.KEV;
import static org.countersign.app.threat.FeedServer.gzip;
import static org.countersign.app.threat.FeedServer.ok;
import static org.countersign.app.threat.FeedServer.status;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.countersign.core.Refusal;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.egress.EgressDecision;
import org.countersign.core.egress.Permits;
import org.countersign.core.egress.Target;
import org.countersign.core.threat.Fetcher;
import org.countersign.gateway.Uplink;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FetcherTest {
  private static final Fetcher.Limits LIMITS = new Fetcher.Limits(1000, Duration.ofMinutes(10));

  @AutoClose private final FeedServer server = new FeedServer();
  private final Hurried transport = new Hurried();
  private final Fetcher fetcher = transport.fetcher(server.url(""));

  FetcherTest() throws IOException {}

  @Test
  void aRedirectIsFollowedOnlyOnTheSameHostAndNotForEver() throws IOException {
    server.serve("/b", "text");
    server.inTurn("/a", status(302, "Location", "b"));
    assertThat(text("/a")).isEqualTo("text");

    try (FeedServer other = new FeedServer()) {
      Permits both = Permits.of(List.of("127.0.0.1:" + server.port(), "127.0.0.1:" + other.port()));
      server.inTurn("/b", status(307, "Location", other.url(KEV)));
      refuses(
          "feed-host-refused",
          () ->
              new Fetcher(transport, List.of(server.url("")), both)
                  .get(server.url("/a"), LIMITS, InputStream::read));
      assertThat(other.asked).isEmpty();
    }
    server.inTurn("/b", status(301, "Location", "/a"));
    refuses("feed-unreachable", () -> text("/a"));
  }

  /** Nothing is dialled: the transport fails the test if it is asked to. */
  @ParameterizedTest
  @CsvSource({
    "https://feed.test, https://feed.test.other.test/x, 93.184.216.34, feed-host-refused",
    "https://feed.test, https://sub.feed.test/x, 93.184.216.34, feed-host-refused",
    "https://feed.test, https://feed.test@other.test/x, 93.184.216.34, feed-host-refused",
    "https://feed.test, https://feed.test:8443/x, 93.184.216.34, feed-host-refused",
    "https://feed.test, http://feed.test:443/x, 93.184.216.34, feed-host-refused",
    "https://feed.test, file:///x, 93.184.216.34, feed-host-refused",
    "http://feed.test, http://feed.test/x, 93.184.216.34, not-permitted",
    "https://feed.test, https://feed.test/x, 10.0.0.5, not-permitted",
    "https://feed.test, https://feed.test/x, 127.0.0.1, not-permitted",
    "https://feed.test, https://feed.test/x, 169.254.0.1, not-permitted"
  })
  void otherAddressesAreRefusedByTheDecision(
      String source, String url, String resolved, String code) {
    Fetcher.Transport deciding =
        new UplinkTransport(
            new Uplink(CompanyNetwork.NONE, _ -> List.of(InetAddress.ofLiteral(resolved))),
            Clock.systemUTC()) {
          @Override
          public Fetcher.Answer get(
              URI to, Target target, EgressDecision.Allow route, Duration time) {
            throw new AssertionError("It would dial " + to);
          }
        };
    refuses(
        code,
        () ->
            new Fetcher(deciding, List.of(source), Permits.NONE)
                .get(url, LIMITS, InputStream::read));
  }

  @Test
  void aRateLimitIsWaitedOutForAsLongAsItAsks() {
    String date =
        DateTimeFormatter.RFC_1123_DATE_TIME.format(
            Instant.now().plusSeconds(307).atZone(ZoneOffset.UTC));
    server.inTurn(
        "/a",
        status(429, "Retry-After", "7"),
        status(503),
        status(403, "Retry-After", date),
        ok("text"));

    assertThat(text("/a")).isEqualTo("text");
    assertThat(transport.pauses)
        .hasSize(3)
        .startsWith(Duration.ofSeconds(7), Duration.ofSeconds(12));
    assertThat(transport.pauses.getLast().toSeconds()).isBetween(200L, 288L);
  }

  @Test
  void aRateLimitThatLastsOrAsksTooMuchIsGivenUp() {
    server.inTurn("/a", status(429, "Retry-After", "86400"));
    refuses("feed-rate-limited", () -> text("/a"));
    assertThat(transport.pauses).isEmpty();

    server.inTurn("/b", status(429, "Retry-After", "0"));
    refuses("feed-rate-limited", () -> text("/b"));
    assertThat(server.asked).hasSize(6);
  }

  @Test
  void theSizeIsLimitedBeforeAndAfterGzip() throws IOException {
    server.inTurn(
        "/a",
        ok(gzip("x".repeat(1000)), "Content-Encoding", "gzip"),
        ok(gzip("x".repeat(1001)), "Content-Encoding", "gzip"),
        ok("x".repeat(1001)));
    assertThat(text("/a")).hasSize(1000);
    refuses("feed-too-large", () -> text("/a"));
    refuses("feed-too-large", () -> text("/a"));
  }

  @Test
  void aBodyThatIsCutIsRefusedEvenIfItsStartWasEnough() {
    server.routes.put(
        "/a",
        exchange -> {
          exchange.sendResponseHeaders(200, 100);
          exchange.getResponseBody().write(new byte[10]);
          exchange.getResponseBody().flush();
          throw new IOException("The connection is dropped.");
        });
    refuses("feed-unreachable", () -> fetcher.get(server.url("/a"), LIMITS, InputStream::read));
  }

  @Test
  @Timeout(60)
  void aHostThatNeverAnswersIsCutOff() {
    CompletableFuture<Boolean> over = new CompletableFuture<>();
    server.routes.put("/a", _ -> over.join());
    assertThatThrownBy(() ->
            fetcher.get(
                server.url("/a"),
                new Fetcher.Limits(1000, Duration.ofMillis(200)),
                InputStream::read))
        .isInstanceOf(Refusal.class);
    over.complete(true);
  }

  private String text(String path) {
    return fetcher.get(server.url(path), LIMITS, in -> new String(in.readAllBytes(), UTF_8));
  }
}
