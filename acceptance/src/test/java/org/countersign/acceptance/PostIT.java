package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** The real inbox and timer, and the outbox on the command line and in Chromium. */
@Slow
class PostIT {
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private final SampleTeam alder = new SampleTeam(Installation.shared()).apply();
  private final SampleTeam birch = new SampleTeam(Installation.shared()).apply();
  private String toAlder;
  private String toBirch;

  @BeforeEach
  void pair() {
    alder.pairWith(birch, "--witness", "false");
    toBirch = outbox(alder).at("/ways/0/peer").asString();
    toAlder = outbox(birch).at("/ways/0/peer").asString();
  }

  /** Or their timers would go on for the other tests. */
  @AfterEach
  void part() {
    alder.cli("peer", "revoke", toBirch, "--reason", "The test has ended.").exits(0);
    birch.cli("peer", "revoke", toAlder, "--reason", "The test has ended.").exits(0);
  }

  @Test
  void theInboxNeedsNoSignInAndTheTimerBringsTheReceipt() throws Exception {
    alder.cli("peer", "set", toBirch, "--way", "https", "--address", inbox(birch)).exits(0);
    birch.cli("peer", "set", toAlder, "--way", "https", "--address", inbox(alder)).exits(0);
    send();
    Installation.await(
        "the receipt", () -> outbox(alder).at("/envelopes/0/state").asString().equals("delivered"));

    // More than any other request may have.
    HttpResponse<String> junk =
        post(inbox(birch), "countersign-a2a ".repeat(5 << 16).getBytes(UTF_8));
    assertThat(junk.statusCode()).isEqualTo(409);
    assertThat(junk.headers().firstValue("Countersign-Refusal")).contains("malformed");
    assertThat(junk.body()).isEmpty();
    assertThat(outbox(birch).at("/refusals/0/code").asString()).isEqualTo("malformed");
    assertThat(post(inbox(birch) + "0", new byte[1]).statusCode()).isEqualTo(404);
  }

  @Test
  void aFileGoesFromTheConsoleToTheCommandLineAndBack() {
    send();
    Visitor lead = CHROMIUM.signIn("/teams/" + alder.name + "/outbox");
    Path there = lead.press("Export: " + toBirch).download("Download the file", alder.folder());
    assertThat(
            birch
                .cli("envelope", "import", there.toString())
                .exits(0)
                .json()
                .at("/held/0")
                .asString())
        .isEqualTo("E-1");
    assertThat(
            alder
                .cli("envelope", "import", there.toString())
                .exits(1)
                .json()
                .at("/refusals/0/code")
                .asString())
        .isEqualTo("other-recipient");

    birch.cli("envelope", "decline", "E-1", "--reason", "<b>Not now.</b>").exits(0);
    Path back = birch.folder().resolve("back.jsonl");
    birch.cli("envelope", "export", toAlder, "--out", back.toString()).exits(0);
    lead.chooseFiles("Choose files", back).press("Import");
    assertThat(lead.panel("Envelopes")).containsText("Declined");
    assertThat(lead.panel("Envelopes")).containsText("<b>Not now.</b>");
    assertThat(lead.panel("Refused on arrival")).containsText("other-recipient");

    send();
    lead.press("Withdraw: E-2").confirm("Withdraw");
    assertThat(lead.panel("Envelopes")).containsText("Failed");
  }

  private void send() {
    Path text = SampleTeam.write(alder.folder().resolve("question.md"), "How long is a page?");
    alder.cli("envelope", "send", "question", text.toString(), "--to", toBirch).exits(0);
  }

  private static JsonNode outbox(SampleTeam team) {
    return team.cli("envelope", "outbox").exits(0).json();
  }

  private static String inbox(SampleTeam team) {
    return Installation.shared().url() + outbox(team).path("inbox_path").asString();
  }

  private static HttpResponse<String> post(String url, byte[] body) throws Exception {
    try (HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
      return client.send(
          HttpRequest.newBuilder(URI.create(url))
              .POST(HttpRequest.BodyPublishers.ofByteArray(body))
              .build(),
          HttpResponse.BodyHandlers.ofString());
    }
  }
}
