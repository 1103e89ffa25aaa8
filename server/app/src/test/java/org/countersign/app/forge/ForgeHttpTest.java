package org.countersign.app.forge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.app.task.TestTeam.refuses;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.team.ForgeSpec;
import org.countersign.core.team.TeamFile;
import org.countersign.gateway.Uplink;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ForgeHttpTest {
  private static final String TOKEN = "not-a-real-token";

  private record Reply(int status, String body, List<String> headers) {}

  private final Queue<Reply> replies = new ConcurrentLinkedQueue<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final HttpServer server;

  ForgeHttpTest() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.getRequestBody().readAllBytes();
            requests.add(exchange.getRequestMethod() + " " + exchange.getRequestURI());
            Reply reply = replies.remove();
            for (int i = 0; i < reply.headers().size(); i += 2) {
              exchange.getResponseHeaders().add(reply.headers().get(i), reply.headers().get(i + 1));
            }
            exchange.sendResponseHeaders(reply.status(), 0);
            exchange.getResponseBody().write(reply.body().getBytes(UTF_8));
          }
        });
    server.start();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private void reply(int status, String body, String... headers) {
    replies.add(new Reply(status, body, List.of(headers)));
  }

  private String site() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  private ForgeHttp http(String site, boolean permitted) {
    ForgeSpec spec =
        TeamFile.parse(
                "{name: t, repositories: [{name: app, url: '%s/a/b', credential_secret: GIT, gate: x, forge: {kind: gitea}}]}"
                    .formatted(site),
                "team.yaml",
                null)
            .repository("app")
            .forge();
    Uplink uplink = new Uplink(CompanyNetwork.NONE, _ -> List.of());
    return new ForgeHttp(
        new ForgeAccess(
            spec,
            TOKEN,
            uplink,
            _ -> permitted,
            Clock.systemUTC(),
            new AtomicReference<>(Instant.EPOCH)),
        () -> Map.of("Authorization", TOKEN));
  }

  @Test
  void onlyTheQueryOfALinkIsTakenAndNoRedirect() {
    reply(
        200,
        "[1]",
        "Link",
        "<%s/x?page=0>; rel=\"prev\", <%1$s/elsewhere?page=2>; rel=\"next\"".formatted(site()));
    reply(200, "[2]");
    reply(302, "", "Location", site() + "/elsewhere");
    ForgeHttp http = http(site(), true);
    assertThat(http.pages("/list?limit=1", page -> page)).hasToString("[1, 2]");
    refuses("forge-denied", () -> http.get("/moved"));
    assertThat(requests)
        .containsExactly(
            "GET /api/v1/list?limit=1", "GET /api/v1/list?page=2", "GET /api/v1/moved");
  }

  @Test
  void aReadIsRepeatedAndAWriteOnlyAfterARateLimit() {
    ForgeHttp http = http(site(), true);
    reply(502, "");
    reply(200, "1");
    assertThat(http.get("/a")).hasToString("1");
    reply(429, "", "Retry-After", "0");
    reply(502, "");
    refuses("forge-unreachable", () -> http.call("PATCH", "/a", Map.of()));
    assertThat(requests).hasSize(4);
  }

  @Test
  void nothingIsSentUntilALongRateLimitEnds() {
    String reset = String.valueOf(Instant.now().getEpochSecond() + 600);
    reply(403, "", "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", reset);
    ForgeHttp http = http(site(), true);
    refuses("forge-rate-limited", () -> http.get("/a"));
    refuses("forge-rate-limited", () -> http.get("/a"));
    assertThat(requests).hasSize(1);
  }

  @Test
  void anAnswerIsBoundedAndQuotedWithoutTheToken() {
    ForgeHttp http = http(site(), true);
    reply(401, Json.write(Map.of("message", "Unknown:\n" + TOKEN)));
    assertThatThrownBy(() -> http.get("/a"))
        .hasMessageContaining("Unknown")
        .hasMessageNotContainingAny(TOKEN, "\n");
    reply(200, " ".repeat(8 << 20) + "1");
    refuses("forge-refused", () -> http.get("/a"));
  }

  @Test
  void aListIsBoundedAsAWholeAndABrokenLinkIsRefused() {
    ForgeHttp http = http(site(), true);
    for (int page = 0; page < 3; page++) {
      reply(200, " ".repeat(6 << 20) + "[]", "Link", "</list?page=2>; rel=next");
    }
    assertThatThrownBy(() -> http.pages("/list", page -> page)).hasMessageContaining("16 MiB");
    reply(200, "[]", "Link", "</list?page=%>; rel=next");
    refuses("forge-refused", () -> http.pages("/list", page -> page));
  }

  @Test
  void theTokenGoesNeitherInsideWithoutAPermitNorOutInPlain() {
    assertThatThrownBy(() -> http(site(), false).get("/a")).isInstanceOf(Refusal.class);
    refuses("forge-denied", () -> http("http://forge.invalid", true).get("/a"));
    assertThat(requests).isEmpty();
  }
}
