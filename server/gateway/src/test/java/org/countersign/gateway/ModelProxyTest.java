package org.countersign.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.gateway.Peer.ask;
import static org.countersign.gateway.Peer.chunk;
import static org.countersign.gateway.Peer.message;

import java.net.URI;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.egress.EgressRules;
import org.countersign.core.egress.Resolver;
import org.countersign.core.sandbox.SandboxPaths;
import org.countersign.core.team.Api;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class ModelProxyTest {
  private static final String KEY = "plum-7741-river";
  private static final Resolver DNS = _ -> List.of(Site.LOOPBACK);
  private static final String BODY = "{ \"model\": \"small\" }";
  private static final String CALL = post("/v1/messages", BODY);
  private static final String OK =
      message("HTTP/1.1 200 OK", "{\"usage\":{\"input_tokens\":3,\"output_tokens\":4}}");
  private static final String STREAM = "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n";
  private static final String CHUNKED_STREAM = STREAM + "Transfer-Encoding: chunked\r\n\r\n";

  private final RecordedEvents events = new RecordedEvents();
  private final Gateway gateway = new Gateway(DNS);

  @AfterEach
  void close() {
    gateway.close();
  }

  @Test
  void theRealKeyReplacesTheBotsCredentials() throws Exception {
    try (Site provider = Site.answering(OK)) {
      String head =
          """
          POST /v1/messages HTTP/1.1\r
          x-api-key: bots\r
          Authorization: Bearer bots\r
          X-Forwarded-Host: bots\r
          Accept-Encoding: gzip\r
          anthropic-version: 2023-06-01\
          """;
      assertThat(ask(open(Api.ANTHROPIC, provider), message(head, BODY))).isEqualTo(OK);
      assertThat(provider.requests.getFirst())
          .contains("x-api-key: " + KEY, "anthropic-version: 2023", "Host: " + provider.address())
          .doesNotContain("bots", "gzip")
          .endsWith(BODY);
      assertThat(events.usage).containsExactly(Map.entry("small", new Usage(3, 4, 0, 0)));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "ANTHROPIC, '', /v1/messages?beta=true, /v1/messages?beta=true",
    "ANTHROPIC, /v1/, /v1/messages?key=x, /v1/messages",
    "ANTHROPIC, /team/a, /v1/messages/count_tokens, /team/a/v1/messages/count_tokens",
    "ANTHROPIC, '', " + SandboxPaths.GATEWAY_URL + "/v1/messages, /v1/messages",
    "OPENAI, '', /v1/responses, /v1/responses",
    "OPENAI, /openai/v1, /chat/completions, /openai/v1/chat/completions",
    "OPENAI, /api/v4, /v1/chat/completions, /api/v4/chat/completions",
  })
  void findsThePathAtTheProvider(Api api, String prefix, String asked, String sent)
      throws Exception {
    try (Site provider = Site.answering(OK)) {
      ask(open(gateway, api, "http://" + provider.address() + prefix), post(asked, BODY));
      assertThat(provider.requests.getFirst()).startsWith("POST " + sent + " HTTP");
      assertThat(events.usage).hasSize(asked.contains("count_tokens") ? 0 : 1);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "POST /v1/files",
        "POST /v1/messages/batches",
        "POST /v1/messages/../files",
        "POST /v1/messages%2f..%2ffiles",
        "POST /v1/responses",
        "GET /v1/messages"
      })
  void noOtherPathReachesTheProvider(String line) throws Exception {
    try (Site provider = Site.answering(OK)) {
      assertThat(ask(open(Api.ANTHROPIC, provider), message(line + " HTTP/1.1", BODY)))
          .startsWith("HTTP/1.1 403");
      assertThat(provider.requests).isEmpty();
    }
  }

  @Test
  void theProviderIsNotOpenToTunnels() throws Exception {
    try (Site provider = Site.answering(OK)) {
      String connect = "CONNECT " + provider.address() + " HTTP/1.1\r\n\r\n";
      assertThat(ask(open(Api.ANTHROPIC, provider), connect)).startsWith("HTTP/1.1 403");
    }
  }

  @Test
  void theBotIsHeldToItsModelAndAChatStreamToItsUsage() throws Exception {
    try (Site provider = Site.answering(OK)) {
      String body = "{\"model\":\"big\",\"Model\":\"big\",\"top_p\":0.10,\"stream\":true}";
      ask(open(Api.OPENAI, provider), post("/v1/chat/completions", body));
      assertThat(provider.requests.getFirst())
          .contains("Authorization: Bearer " + KEY)
          .endsWith(
              "{\"top_p\":0.10,\"stream\":true,\"model\":\"small\","
                  + "\"stream_options\":{\"include_usage\":true}}");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "[]", "{\"model\":\"big\",\"model\":\"small\"}", BODY + "{}"})
  void anAmbiguousBodyIsRefused(String body) throws Exception {
    try (Site provider = Site.answering(OK)) {
      assertThat(ask(open(Api.ANTHROPIC, provider), post("/v1/messages", body)))
          .startsWith("HTTP/1.1 400");
    }
  }

  @Test
  void anOversizedCallIsRefusedHoweverItIsFramed() throws Exception {
    try (Site provider = Site.answering(OK)) {
      Door door = open(Api.ANTHROPIC, provider);
      String head = "POST /v1/messages HTTP/1.1\r\n";
      String body = chunk(" ".repeat(ModelProxy.LARGEST_REQUEST)) + chunk(BODY) + chunk("");
      assertThat(ask(door, head + "Content-Length: 99999999999\r\n\r\n"))
          .startsWith("HTTP/1.1 413");
      assertThat(ask(door, head + "Transfer-Encoding: chunked\r\n\r\n" + body))
          .startsWith("HTTP/1.1 413");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "ANTHROPIC, /v1/messages, 402, billing_error",
    "OPENAI, /v1/responses, 429, insufficient_quota",
    "OPENAI, /v1/chat/completions, 402, insufficient_quota"
  })
  void aRefusedCallGetsTheAnswerThatStopsTheHarness(Api api, String path, int status, String type)
      throws Exception {
    events.refusal = () -> Optional.of("The budget is spent.");
    try (Site provider = Site.answering(OK)) {
      assertThat(ask(open(api, provider), post(path, BODY)))
          .startsWith("HTTP/1.1 " + status)
          .contains(type, "The budget is spent.", "x-should-retry: false");
      assertThat(provider.requests).isEmpty();
    }
  }

  @Test
  void noCallGoesOutWhileTheServerCannotSayYes() throws Exception {
    events.refusal =
        () -> {
          throw new IllegalStateException("The test's database is down.");
        };
    try (Site provider = Site.answering(OK)) {
      assertThat(ask(open(Api.ANTHROPIC, provider), CALL)).startsWith("HTTP/1.1 500");
      assertThat(provider.requests).isEmpty();
    }
  }

  @Test
  void anEventArrivesBeforeTheNextIsSentAndUsageBeforeTheEnd() throws Exception {
    CountDownLatch first = new CountDownLatch(1);
    CountDownLatch last = new CountDownLatch(1);
    Site.Script script =
        (_, peer) -> {
          peer.readMessage();
          peer.send(CHUNKED_STREAM + chunk(MeterTest.START));
          first.await();
          peer.send(chunk(MeterTest.END));
          last.await();
          peer.send(chunk(""));
        };
    try (Site provider = new Site(script);
        Peer bot = Peer.at(open(Api.ANTHROPIC, provider))) {
      bot.send(CALL);
      bot.until(MeterTest.START);
      first.countDown();
      bot.until(MeterTest.END);
      assertThat(events.usage).containsExactly(Map.entry("small", new Usage(100, 7, 30, 20)));
      last.countDown();
      bot.until(chunk(""));
      assertThat(events.usage).hasSize(1);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCutStreamEndsInAnErrorAndIsStillMetered(boolean chunked) throws Exception {
    String cut =
        chunked ? CHUNKED_STREAM + chunk(MeterTest.START) : STREAM + "\r\n" + MeterTest.START;
    try (Site provider = Site.answering(cut)) {
      assertThat(ask(open(Api.ANTHROPIC, provider), CALL))
          .contains("message_start", "event: error", "was cut")
          .doesNotEndWith(chunk(""));
      assertThat(events.usage).containsExactly(Map.entry("small", new Usage(100, 1, 30, 20)));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /v1/messages | "max_tokens":5000 | 5000 | 1 | "max_tokens":5000
          /v1/messages | "max_tokens":9000,"thinking":{"budget_tokens":8000} | 9000 | 1 | "thinking":{"budget_tokens":3976},"max_tokens":5000
          /v1/responses | "max_tokens":1 | | 1 | "max_output_tokens":5000
          /v1/chat/completions | "max_tokens":null,"n":"9" | | 1 | "max_tokens":5000
          /v1/chat/completions | "max_completion_tokens":1,"MAX_TOKENS":9000,"n":3 | 9000 | 3 | "n":3,"max_completion_tokens":5000
          /v1/chat/completions | "max_tokens":1,"n_predict":-1 | | 1 | "max_tokens":5000
          """)
  void aCallIsHeldToTheCapThatWasReserved(
      String path, String asked, Long cap, int answers, String sent) throws Exception {
    events.outputCap = 5000L;
    try (Site provider = Site.answering(OK)) {
      ask(
          open(path.endsWith("messages") ? Api.ANTHROPIC : Api.OPENAI, provider),
          post(path, "{\"model\":\"small\"," + asked + "}"));
      assertThat(events.calls.getFirst().outputCap()).isEqualTo(cap);
      assertThat(events.calls.getFirst().answers()).isEqualTo(answers);
      assertThat(provider.requests.getFirst()).endsWith("{\"model\":\"small\"," + sent + "}");
    }
  }

  @Test
  void whatTheProviderDidNotReportCountsAtItsWorst() throws Exception {
    events.outputCap = 5000L;
    try (Site cut = Site.answering(CHUNKED_STREAM + chunk(MeterTest.START));
        Site silent = Site.answering("");
        Site vague =
            Site.answering(message("HTTP/1.1 200 OK", "{\"usage\":{\"input_tokens\":0}}"))) {
      for (Site provider : List.of(cut, silent, vague)) {
        ask(open(Api.ANTHROPIC, provider), CALL);
      }
      Usage worst = new Usage(events.calls.getFirst().input(), 5000, 0, 0);
      assertThat(worst.input()).isGreaterThan(BODY.length());
      assertThat(events.usage)
          .map(Map.Entry::getValue)
          .containsExactly(new Usage(100, 5000, 30, 20), worst, worst);
    }
  }

  @Test
  void aCallInFlightIsMeteredWhenTheDoorCloses() throws Exception {
    Site.Script script =
        (_, peer) -> {
          peer.readMessage();
          peer.send(CHUNKED_STREAM + chunk(MeterTest.START));
          peer.rest();
        };
    try (Site provider = new Site(script)) {
      Door door = open(Api.ANTHROPIC, provider);
      try (Peer bot = Peer.at(door)) {
        bot.send(CALL);
        bot.until(MeterTest.START);
        door.close();
      }
      assertThat(events.usage.take().getValue().input()).isEqualTo(100);
    }
  }

  @Test
  void aPlainAnswerIsMeteredThoughTheBotHasHungUp() throws Exception {
    CountDownLatch hungUp = new CountDownLatch(1);
    Site.Script script =
        (_, peer) -> {
          peer.readMessage();
          hungUp.await();
          peer.send(OK);
        };
    try (Site provider = new Site(script)) {
      try (Peer bot = Peer.at(open(Api.ANTHROPIC, provider))) {
        bot.send(CALL);
      }
      hungUp.countDown();
      assertThat(events.usage.take().getValue()).isEqualTo(new Usage(3, 4, 0, 0));
    }
  }

  @Test
  void anEchoedKeyIsMasked() throws Exception {
    String echo =
        "HTTP/1.1 401 %s\r\nX-Echo: %s\r\n%s: 1\r\n".formatted(KEY, KEY, KEY)
            + "Transfer-Encoding: chunked\r\n\r\n"
            + chunk("Bad key plum-77")
            + chunk("41-river, or plum")
            + chunk("");
    try (Site provider = Site.answering(echo)) {
      assertThat(ask(open(Api.ANTHROPIC, provider), CALL))
          .startsWith("HTTP/1.1 401")
          .contains("*".repeat(KEY.length()) + ", or ", "x-should-retry: false")
          .doesNotContain("plum-", "river")
          .endsWith(chunk("plum") + chunk(""));
      assertThat(events.usage).containsExactly(Map.entry("small", new Usage(0, 0, 0, 0)));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "HTTP/1.1 307 Moved, Location: /elsewhere, redirect",
    "HTTP/1.1 200 OK, Content-Encoding: gzip, compressed",
    KEY + ", A: b, not HTTP",
  })
  void anAnswerThatCannotBeVouchedForIsNotPassedOn(String line, String header, String cause)
      throws Exception {
    try (Site provider = Site.answering(message(line + "\r\n" + header, KEY))) {
      assertThat(ask(open(Api.ANTHROPIC, provider), CALL))
          .startsWith("HTTP/1.1 502")
          .contains(cause)
          .doesNotContainIgnoringCase(KEY);
      assertThat(provider.requests).hasSize(1);
    }
  }

  @Test
  void anUnreachableProviderGives502WithTheCause() throws Exception {
    String address = "127.0.0.1:" + Site.closedPort();
    assertThat(ask(open(gateway, Api.ANTHROPIC, "http://" + address), CALL))
        .startsWith("HTTP/1.1 502")
        .contains("The provider at " + address + " cannot be reached", "base_url");
    assertThat(events.usage).containsExactly(Map.entry("small", new Usage(0, 0, 0, 0)));
  }

  @Test
  void theKeyGoesOnlyToATrustedCertificateWithTheProvidersName(@TempDir Path folder)
      throws Exception {
    KeyStore store = certificateFor("api.test", folder.resolve("keys.p12"));
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(store, "password".toCharArray());
    SSLContext serving = SSLContext.getInstance("TLS");
    serving.init(keys.getKeyManagers(), null, null);
    X509Certificate own = (X509Certificate) store.getCertificate(store.aliases().nextElement());
    try (Site provider = new Site(serving.getServerSocketFactory(), Site.answer(OK));
        Gateway trusting =
            new Gateway(new Uplink(new CompanyNetwork(null, List.of(own)), DNS), folder)) {
      String named = "https://api.test:" + provider.port();
      assertThat(ask(open(gateway, Api.ANTHROPIC, named), CALL))
          .contains("certificate was not accepted", "issued by CN=", "ca_bundle");
      assertThat(ask(open(trusting, Api.ANTHROPIC, named.replace("api", "other")), CALL))
          .contains("certificate was not accepted", "other.test");
      assertThat(provider.requests).isEmpty();
      assertThat(ask(open(trusting, Api.ANTHROPIC, named), CALL)).isEqualTo(OK);
    }
  }

  @Test
  void aBearerTokenGoesToAnthropicInItsOwnHeader() throws Exception {
    try (Site provider = Site.answering(OK)) {
      ask(open(provider, true, true), CALL);

      assertThat(provider.requests.getFirst())
          .contains("Authorization: Bearer " + KEY)
          .doesNotContain("x-api-key");
    }
  }

  @Test
  void aProviderWhoseNameLeadsInsideNeedsAPermit() throws Exception {
    try (Site provider = Site.answering(OK)) {
      assertThat(ask(open(provider, false, false), CALL))
          .contains("resolves to 127.0.0.1, a loopback address");

      assertThat(provider.requests).isEmpty();
    }
  }

  @Test
  void theKeyIsNotPrinted() {
    assertThat(new ModelAccess(Api.OPENAI, URI.create("http://api.test"), KEY, null).toString())
        .doesNotContain(KEY);
  }

  private static KeyStore certificateFor(String host, Path file) throws Exception {
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    ProcessBuilder command = new ProcessBuilder(keytool, "-genkeypair", "-keyalg", "EC");
    command.command().addAll(List.of("-dname", "CN=" + host, "-ext", "san=dns:" + host));
    command.command().addAll(List.of("-keystore", file.toString(), "-storepass", "password"));
    assertThat(command.start().waitFor()).isZero();
    return KeyStore.getInstance(file.toFile(), "password".toCharArray());
  }

  private Door open(Site provider, boolean bearer, boolean permitted) {
    URI url = URI.create("http://api.test:" + provider.port());
    ModelAccess model = new ModelAccess(Api.ANTHROPIC, url, KEY, "small", false, bearer, permitted);
    return gateway.open(
        new RunAccess(EgressRules.of(List.of(), false), model), events, _ -> Ruling.ALLOWED);
  }

  private Door open(Api api, Site provider) {
    return open(gateway, api, "http://" + provider.address());
  }

  private Door open(Gateway through, Api api, String baseUrl) {
    ModelAccess model = new ModelAccess(api, URI.create(baseUrl), KEY + "\n", "small");
    return through.open(
        new RunAccess(EgressRules.of(List.of(), true), model), events, _ -> Ruling.ALLOWED);
  }

  private static String post(String path, String body) {
    return message("POST " + path + " HTTP/1.1", body);
  }
}
