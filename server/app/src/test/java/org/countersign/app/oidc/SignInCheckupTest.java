package org.countersign.app.oidc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.core.doctor.Check.Outcome.FAIL;
import static org.countersign.core.doctor.Check.Outcome.PASS;
import static org.countersign.core.doctor.Check.Outcome.WARN;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.countersign.app.people.Caller;
import org.countersign.core.doctor.Check;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.serving.OidcSettings;
import org.countersign.core.serving.ServerSettings;
import org.countersign.gateway.Uplink;
import org.junit.jupiter.api.Test;

class SignInCheckupTest {
  private static final Caller OPERATOR = new Caller(UUID.randomUUID(), UUID.randomUUID());

  private static List<Check> run(ServerSettings settings) {
    return new SignInCheckup(settings, new Uplink(CompanyNetwork.NONE), Clock.systemUTC())
        .run(OPERATOR);
  }

  @Test
  void aServerOnTheNetworkNeedsTls() {
    assertThat(
            Stream.of(
                    "",
                    "listen=0.0.0.0",
                    "public_url=http://intra.test",
                    "listen=0.0.0.0\npublic_url=https://intra.test")
                .map(text -> run(ServerSettings.parse(text, "server.conf")).getFirst().outcome()))
        .containsExactly(PASS, WARN, WARN, PASS);
  }

  @Test
  void aProviderThatRefusesTheSecretOrIsDownFailsWithTheCause() throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    try (StandInProvider provider = new StandInProvider(server, "http://127.0.0.1")) {
      OidcSettings oidc =
          new OidcSettings(
              provider.issuer,
              "countersign",
              "plum",
              "cli",
              "api",
              "openid",
              "groups",
              "",
              Map.of());
      ServerSettings settings =
          new ServerSettings(URI.create("https://intra.test"), "127.0.0.1", 1, true, oidc);
      assertThat(run(settings).getLast().outcome()).isEqualTo(PASS);

      server.createContext(
          "/token",
          exchange -> {
            exchange.getRequestBody().readAllBytes();
            exchange.sendResponseHeaders(401, -1);
            exchange.close();
          });
      Check refused = run(settings).getLast();
      provider.down = true;
      Check down = run(settings).getLast();

      assertThat(List.of(refused, down)).extracting(Check::outcome).containsOnly(FAIL);
      assertThat(refused.detail()).contains("oidc_client_secret").doesNotContain("plum");
      assertThat(down.detail()).contains("502");
    }
  }
}
