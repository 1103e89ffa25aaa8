package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HexFormat;
import java.util.Map;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A forge's webhook at the running server, and the draft of its issue in Chromium. */
@Slow
class IssuesIT {
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private static final byte[] ISSUES =
      """
      [{"number": 12, "title": "Page the list", "body": "It is <b>slow</b>.", "user": {"login": "reporter"},
        "html_url": "https://git.example.org/payments/app/issues/12", "updated_at": "2026-03-02T10:00:00Z"}]
      """
          .getBytes(UTF_8);

  private final Installation installation = Installation.shared();
  private final SampleTeam team = new SampleTeam(installation);

  @Test
  void aDeliveryIsShownAndALeadReadsAndDropsTheDraft() throws Exception {
    HttpServer forge =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    forge.createContext(
        "/api/v3/repos/payments/app/issues",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, ISSUES.length);
            exchange.getResponseBody().write(ISSUES);
          }
        });
    forge.start();
    try {
      String url = "http://127.0.0.1:%d/payments/app.git".formatted(forge.getAddress().getPort());
      Map<String, String> keys =
          Map.of("kind", "github", "issue_label", "for bots", "webhook_secret", "HOOK");
      team.repository.putAll(Map.of("url", url, "credential_secret", "FORGE", "forge", keys));
      team.apply().secret("FORGE", "plum-and-quince").secret("HOOK", "damson-and-sloe");
      String webhook = team.cli("issue", "look").exits(0).json().path("webhook").asString();
      assertThat(deliver(webhook, "another")).isEqualTo("401 bad-signature");
      assertThat(deliver(webhook, "damson-and-sloe")).isEqualTo("202 taken");

      Visitor lead = CHROMIUM.signIn("/teams/" + team.name + "/settings/issues");
      assertThat(lead.find("main")).containsText(installation.url() + webhook);
      lead.page().getByText("Work on the issue #12").click();
      assertThat(lead.find("main textarea")).hasValue(Pattern.compile("> It is <b>slow"));
      lead.press("Drop");
      assertThat(lead.find("main")).containsText("Draft again");
      assertThat(team.cli("issue", "again", "12").exits(0).json().at("/issues/0/draft").asString())
          .isEqualTo("D-2");
      team.cli("draft", "drop", "D-2").exits(0);
    } finally {
      forge.stop(0);
      team.repository.remove("forge");
      team.apply();
    }
  }

  /** As a form, which is what GitHub proposes. */
  private String deliver(String webhook, String secret) throws Exception {
    String body =
        "payload="
            + URLEncoder.encode("{\"repository\": {\"full_name\": \"Payments/App\"}}", UTF_8);
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(secret.getBytes(UTF_8), "HmacSHA256"));
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(installation.url() + webhook))
            .header("Content-Type", "application/x-www-form-urlencoded")
            .header("X-GitHub-Event", "ping")
            .header(
                "X-Hub-Signature-256",
                "sha256=" + HexFormat.of().formatHex(mac.doFinal(body.getBytes(UTF_8))))
            .POST(HttpRequest.BodyPublishers.ofString(body))
            .build();
    try (HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
      HttpResponse<String> answer = client.send(request, HttpResponse.BodyHandlers.ofString());
      return answer.statusCode() + " " + answer.body();
    }
  }
}
