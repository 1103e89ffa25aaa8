package org.countersign.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.countersign.gateway.Peer.message;

import java.net.URI;
import java.util.List;
import org.countersign.core.Refusal;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.team.Api;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProviderProbeTest {
  private static final String KEY = "the-real-key-of-the-provider";
  private static final Uplink UPLINK = new Uplink(CompanyNetwork.NONE, _ -> List.of(Site.LOOPBACK));

  private static List<String> probe(Api api, int port, boolean permitted) {
    return ProviderProbe.run(
        UPLINK,
        new ModelAccess(
            api, URI.create("http://models.test:" + port), KEY, null, false, false, permitted));
  }

  private static Refusal refusal(int port, boolean permitted) {
    return catchThrowableOfType(Refusal.class, () -> probe(Api.ANTHROPIC, port, permitted));
  }

  @Test
  void anEmptyCallTriesTheKeyAndTheModelsAreListedWithoutIt() throws Exception {
    try (Site provider =
        new Site((site, peer) -> {
          String request = peer.readMessage();
          site.requests.add(request);
          peer.send(
              request.startsWith("GET /v1/models ")
                  ? message(
                      "HTTP/1.1 200 OK",
                      "{\"data\":[{\"id\":\"large\"},{\"id\":7},{\"id\":\"" + KEY + "\"}]}")
                  : message(
                      request.startsWith("POST /v1/responses ")
                          ? "HTTP/1.1 404 No"
                          : "HTTP/1.1 400 Bad",
                      "{}"));
        })) {
      assertThat(probe(Api.OPENAI, provider.port(), true))
          .hasSize(2)
          .contains("large")
          .doesNotContain(KEY);
      assertThat(provider.requests.get(1))
          .startsWith("POST /v1/chat/completions ")
          .contains("Bearer " + KEY)
          .endsWith("\r\n{}");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "401, provider-key-refused", "403, provider-key-refused", "429, provider-unavailable",
    "503, provider-unavailable", "404, provider-not-an-api", "307, provider-not-an-api"
  })
  void aRefusalIsToldWithoutTheKey(int status, String code) throws Exception {
    String body = "{\"error\":{\"message\":\"Not with " + KEY + ".\"}}";
    try (Site provider =
        Site.answering(message("HTTP/1.1 " + status + " No\r\nLocation: /other", body))) {
      Refusal refusal = refusal(provider.port(), true);

      assertThat(refusal.code()).isEqualTo(code);
      assertThat(refusal.getMessage()).contains("Not with").doesNotContain(KEY);
      assertThat(provider.requests).hasSize(1);
    }
  }

  @Test
  void aWebPageIsNoProvider() throws Exception {
    try (Site provider = Site.answering(message("HTTP/1.1 200 OK", "<html>Our intranet</html>"))) {
      Refusal refusal = refusal(provider.port(), true);

      assertThat(refusal.code()).isEqualTo("provider-not-an-api");
      assertThat(refusal.getMessage()).doesNotContain("intranet");
    }
  }

  @Test
  void aNameThatLeadsInsideNeedsAPermit() throws Exception {
    try (Site provider = Site.answering(message("HTTP/1.1 400 Bad", "{}"))) {
      assertThat(refusal(provider.port(), false).code()).isEqualTo("not-permitted");
      assertThat(provider.requests).isEmpty();
    }
  }

  @Test
  void aProviderThatHangsUpIsUnreachable() throws Exception {
    try (Site provider = new Site((_, peer) -> peer.readMessage())) {
      assertThat(refusal(provider.port(), true).code()).isEqualTo("provider-unreachable");
    }
  }
}
