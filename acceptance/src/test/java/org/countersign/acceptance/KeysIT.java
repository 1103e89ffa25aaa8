package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static com.microsoft.playwright.options.AriaRole.BUTTON;
import static com.microsoft.playwright.options.AriaRole.LINK;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.countersign.core.task.TaskView;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Keys and erasure, on the command line and in Chromium. */
@Slow
class KeysIT {
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private final Installation installation = Installation.shared();
  private final SampleTeam team = new SampleTeam(installation).apply();
  private final TaskView task =
      team.approve(team.run(SampleTeam.BRIEF.replace("a note.", "a Zwiebel.")));

  @Test
  void evidenceOutlivesARotationToAFileARevocationAndAnErasure() throws IOException {
    Installation.program("openssl");
    Path before = Files.copy(team.evidence(task.id()), team.folder().resolve("before.json"));
    String first = team.cli("ledger", "key", "list").exits(0).json().at("/keys/0/id").asString();
    Path sources = Files.createDirectories(installation.home().keySources());
    Ran.program(
            sources,
            Map.of(),
            List.of("openssl", "genpkey", "-algorithm", "ed25519", "-out", "vault.pem"))
        .exits(0);
    Files.writeString(sources.resolve("vault.properties"), "file=vault.pem\n");

    assertThat(team.cli("ledger", "key", "rotate", "--from", "valut").exits(2).code())
        .isEqualTo("key-source-unknown");
    installation.cli("ledger", "key", "--team", team.name, "rotate", "--from", "vault").exits(0);
    team.cli("ledger", "key", "revoke", first, "--reason", "A backup was lost.").exits(0);
    assertThat(installation.cli("ledger", "key", "--team", team.name).exits(0).out())
        .hasLineCount(1)
        .doesNotContain(first);

    // The refusal's command is run as it stands.
    String remedy =
        team.cli("erase", "task/" + task.id()).exits(1).json().at("/error/remedy").asString();
    String[] request =
        remedy.split("`", -1)[1].replace("countersign ", "").concat(" --json").split(" ", -1);
    team.cli("request", "approve", installation.cli(request).exits(0).json().path("id").asString())
        .exits(0);
    assertThat(
            installation
                .cli("erase", "task/" + task.id(), "--dry-run", "--team", team.name)
                .exits(0)
                .out())
        .contains("Nothing was erased", "allows it");
    assertThat(team.show(task.id()).brief()).contains("Zwiebel");
    team.cli("erase", "task/" + task.id()).exits(0);
    assertThat(team.cli("ledger", "list", "zwiebel").exits(0).json().path("entries").size())
        .isZero();

    Path keys =
        SampleTeam.write(
            team.folder().resolve("keys"),
            installation.cli("ledger", "key", "--all", "--team", team.name).exits(0).out());
    Path export = team.folder().resolve("export");
    team.cli("ledger", "export", "--out", export.toString()).exits(0);
    for (Path evidence : List.of(before, team.evidence(task.id()))) {
      installation.cli("verify", evidence.toString(), "--key", keys.toString()).exits(0);
    }
    installation
        .cli(
            "ledger",
            "verify",
            export.toString(),
            "--key",
            keys.toString(),
            "--signatures",
            "--since",
            before.toString())
        .exits(0);
    team.cli("ledger", "audit").exits(0);
  }

  @Test
  void anAdminRotatesRevokesAndErasesInTheConsole() {
    String ledger = "/teams/" + team.name + "/ledger";
    Page page = CHROMIUM.signIn(ledger).page();

    openKeys(page);
    press(page, "Rotate the key");
    press(page, "Request the rotation");
    page.waitForURL("**/requests/R-*");
    page.navigate(installation.url() + ledger);
    openKeys(page);
    page.getByRole(BUTTON, new Page.GetByRoleOptions().setName("Revoke")).waitFor();
    page.getByRole(BUTTON, new Page.GetByRoleOptions().setName("Revoke")).click();
    page.getByLabel("Reason").fill("A backup was lost.");
    press(page, "Revoke for good");
    assertThat(page.locator(".fold .badge.bad")).hasText("Revoked");

    page.navigate(installation.url() + ledger + "?words=zwiebel");
    page.locator("a.entry").click();
    page.locator(".members").waitFor();
    page.getByRole(LINK, new Page.GetByRoleOptions().setName("Erase its texts")).click();
    page.getByText("What stays").waitFor();
    press(page, "Request a clearance");
    page.getByLabel("Reason").fill("A customer asked.");
    press(page, "Send the request");
    String request =
        page.getByRole(LINK, new Page.GetByRoleOptions().setName("Open the request"))
            .getAttribute("href");
    team.cli("request", "approve", request.substring(request.lastIndexOf('/') + 1)).exits(0);
    page.reload();
    press(page, "Erase");
    press(page, "Erase for good");
    assertThat(page.locator("h1")).containsText(": erased");
    page.navigate(installation.url() + "/teams/" + team.name + "/tasks/" + task.id());
    assertThat(page.locator("h1")).containsText("(erased)");
    assertThat(page.locator("body")).not().containsText("Zwiebel");
  }

  private static void openKeys(Page page) {
    page.getByText("Keys", new Page.GetByTextOptions().setExact(true)).click();
  }

  private static void press(Page page, String name) {
    page.getByRole(BUTTON, new Page.GetByRoleOptions().setName(name).setExact(true)).click();
  }
}
