package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** Pairing in Chromium and on the command line. */
@Slow
class PeersIT {
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private final SampleTeam ours = new SampleTeam(Installation.shared()).apply();
  private final SampleTeam theirs = new SampleTeam(Installation.shared()).apply();

  @Test
  void aLeadPairsWithoutSeeingAKey() throws IOException {
    Visitor lead = CHROMIUM.signIn("/teams/" + ours.name + "/peers");
    lead.fill("Name among peers", "alder").confirm("Make the card");
    String fingerprint = lead.panel("Your card").locator(".fingerprint").textContent();
    Path ourCard = lead.download("Download the card", ours.folder());

    theirs.cli("peer", "init", "--name", "birch", "--inbox", "https://birch.example.org").exits(0);
    theirs.cli("peer", "add", ourCard.toString(), "--fingerprint", "0".repeat(32)).exits(1);
    theirs.cli("peer", "add", ourCard.toString(), "--fingerprint", fingerprint).exits(0);
    JsonNode birch = theirs.cli("peer", "card").exits(0).json();
    Path theirCard =
        Files.writeString(
            ours.folder().resolve("birch.card"),
            "\uFEFF" + birch.path("card").asString().replace("\n", "\r\n"),
            StandardCharsets.UTF_16LE);

    lead.press("Add a peer").button("Choose a file").waitFor();
    lead.rest().page().waitForFileChooser(() -> lead.press("Choose a file")).setFiles(theirCard);
    assertThat(lead.box("The peer's card")).hasValue(birch.path("card").asString());
    lead.confirm("Continue").press("Request the pairing");
    assertThat(lead.dialog()).containsText(birch.path("fingerprint").asString());
    assertThat(lead.dialog()).containsText("The fingerprint has not been compared.");
    lead.tick("Their lead has told me the same fingerprint", true)
        .tick("Brief", false)
        .confirm("Request the pairing");
    assertThat(lead.panel("Terms")).containsText("Result, Question, Answer, Knowledge");

    lead.press("Change the terms").tick("Result", false).confirm("Save");
    assertThat(ours.cli("peer", "show", "birch").exits(0).json().at("/terms/kinds"))
        .hasToString("[\"question\",\"answer\",\"knowledge\"]");
    assertThat(ours.cli("ledger", "list").exits(0).json().toString()).contains("narrowed");

    lead.press("Revoke the peer").fill("Reason", "The project has ended.").confirm("Revoke");
    assertThat(lead.find("main")).containsText("Nothing passes");
    ours.cli("peer", "set", "birch", "--per-hour", "5").exits(1);
  }

  @Test
  void aWoufPeerIsAddedByItsKeyAndShownOurNewLineAfterARotation() {
    String key = theirs.cli("peer", "init").exits(0).json().at("/keys/signing").asString();
    String line = ours.cli("peer", "init").exits(0).json().path("allowed_signers").asString();
    Visitor lead = CHROMIUM.signIn("/teams/" + ours.name + "/peers");

    lead.press("Add a peer")
        .fill("The peer's card", key)
        .fill("Name, for WOUF only", "cedar")
        .confirm("Continue");
    lead.tick("Their lead has told me the same fingerprint", true).confirm("Request the pairing");
    assertThat(lead.panel("What the WOUF team needs")).containsText(line);

    lead.follow("Federation");
    lead.press("Rotate the keys").confirm("Rotate");
    String rotated =
        ours.cli("peer", "card", "--wouf").exits(0).json().path("allowed_signers").asString();
    assertThat(rotated).isNotEqualTo(line);
    assertThat(lead.dialog()).containsText(rotated);
  }
}
