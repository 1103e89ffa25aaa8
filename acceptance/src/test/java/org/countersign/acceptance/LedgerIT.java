package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static com.microsoft.playwright.options.AriaRole.LINK;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Download;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.countersign.core.task.TaskView;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** What an auditor does with a team's ledger, on the command line and in Chromium. */
class LedgerIT {
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private static final String MARKUP = "<img id=planted src=x onerror=alert(1)>";

  private static Installation installation;
  private static SampleTeam team;
  private static Path evidence;

  @BeforeAll
  static void mergeATask() {
    installation = Installation.shared();
    team = new SampleTeam(installation).apply();
    TaskView task =
        team.approve(team.run(SampleTeam.BRIEF.replace("a note.", "a Zwiebel " + MARKUP)));
    evidence = team.evidence(task.id());
    team.secret("LATER", "a value");
  }

  @Test
  void theExportVerifiesAndExtendsTheEvidence() {
    long size =
        team.cli("ledger", "export", "--out", file("export")).exits(0).json().path("size").asLong();
    JsonNode verdict = verify(file("export"), "--signatures", "--since", evidence.toString());
    assertThat(verdict.path("size").asLong())
        .isEqualTo(size)
        .isGreaterThan(verdict.path("since_size").asLong());
    assertThat(verdict.path("root"))
        .isEqualTo(team.cli("ledger", "checkpoint").exits(0).json().path("root"));

    JsonNode found =
        team.cli("ledger", "list", "--task", "T-1", "--kind", "task", "zwiebel")
            .exits(0)
            .json()
            .path("entries");
    assertThat(found.valueStream().map(entry -> entry.path("kind").asString()))
        .containsExactly("task-submitted");
    JsonNode shown = team.cli("ledger", "show", found.at("/0/index").asString()).exits(0).json();
    assertThat(shown.at("/inclusion/proof").size()).isPositive();
    team.cli("ledger", "list", "--csv", file("csv")).exits(0);
    assertThat(Path.of(file("csv"))).content(UTF_8).startsWith("\uFEFFindex,").contains("Zwiebel");
    assertThat(
            installation
                .api("GET", "/teams/" + team.name + "/ledger/consistency?old_size=3", "")
                .body())
        .contains("\"proof\":[\"");
  }

  @Test
  void opensslVerifiesTheCheckpointByTheCommandsOfTheManual() throws IOException {
    Installation.program("openssl");
    String manual = Files.readString(Installation.CHECKOUT.resolve("docs/ledger.md"));
    List<String> commands =
        List.of(
            "sh",
            "-ec",
            Stream.of(manual.split("```(sh)?", -1))
                .filter(block -> block.contains("openssl pkeyutl"))
                .findFirst()
                .orElseThrow());
    Files.copy(team.key(), Path.of(file("payments.key")));
    String checkpoint =
        installation.cli("ledger", "checkpoint", "--team", team.name).exits(0).out();

    Files.writeString(Path.of(file("payments.checkpoint")), checkpoint);
    assertThat(Ran.program(team.folder(), Map.of(), commands).exits(0).out())
        .contains("Signature Verified Successfully");
    Files.writeString(Path.of(file("payments.checkpoint")), checkpoint.replaceFirst("\n", "\n1"));
    assertThat(Ran.program(team.folder(), Map.of(), commands).exits(1).out())
        .contains("Signature Verification Failure");
  }

  @Test
  void aPersonFindsAnEntryAndTakesTheProofsAway() {
    Page page = CHROMIUM.signIn("/teams/" + team.name).page();
    link(page, "Ledger").click();

    page.getByText("Check it offline").click();
    verify(
        download(page, "Download the export").toString(),
        "--since",
        download(page, "Download the checkpoint").toString());

    page.getByLabel("Kind").fill("task");
    page.getByLabel("Words").fill("zwiebel");
    page.getByLabel("Words").press("Enter");
    assertThat(page.locator("a.entry")).hasCount(1);
    assertThat(download(page, "Download all that fit as CSV"))
        .content(UTF_8)
        .contains("Zwiebel")
        .doesNotContain("key-created");

    page.locator("a.entry").click();
    assertThat(page.locator(".members")).containsText(MARKUP);
    assertThat(page.locator("#planted")).hasCount(0);
    assertThat(page.locator(".badge.good")).hasText("Included");
    page.goBack();
    assertThat(page.getByLabel("Words")).hasValue("zwiebel");
    team.cli(
            "waiver",
            "request",
            "--check",
            "review",
            "--reason",
            "For the audit.",
            "--ticket",
            "OPS-1")
        .exits(0);
    link(page, "Audit").click();
    assertThat(page.locator(".notice.good")).containsText("Sound");
    assertThat(page.getByText("has not been approved yet")).isVisible();
  }

  private static JsonNode verify(String... arguments) {
    return installation
        .cli(
            Stream.concat(
                    Stream.of("ledger", "verify", "--json", "--key", team.key().toString()),
                    Stream.of(arguments))
                .toArray(String[]::new))
        .exits(0)
        .json();
  }

  private static String file(String name) {
    return team.folder().resolve(name).toString();
  }

  private static Locator link(Page page, String name) {
    return page.getByRole(LINK, new Page.GetByRoleOptions().setName(name).setExact(true));
  }

  private static Path download(Page page, String label) {
    Download download = page.waitForDownload(() -> link(page, label).click());
    Path file = team.folder().resolve(download.suggestedFilename());
    download.saveAs(file);
    return file;
  }
}
