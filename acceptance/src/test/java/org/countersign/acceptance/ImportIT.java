package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** An import by upload in Chromium, and on the command line. */
@Slow
class ImportIT {
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private final SampleTeam team = new SampleTeam(Installation.shared()).apply();

  @Test
  void anUploadIsShownAsADryRunFirst() {
    Path brief =
        SampleTeam.write(
            team.folder().resolve("T-7.md"),
            "Task: T-7\nPaths: **/*.md\nObjective: Mend the <b>notes</b>.\n");
    Visitor admin = CHROMIUM.signIn("/teams/" + team.name + "/settings/import");

    admin.page().waitForFileChooser(() -> admin.press("Choose a file")).setFiles(brief);
    assertThat(admin.find("main")).containsText("Dry run of T-7.md");
    admin.page().getByText("Skipped: 1").click();
    assertThat(admin.find("main")).containsText("tasks get new ids here");
    assertThat(team.cli("import", "list").exits(0).json().path("imports")).isEmpty();
    admin.press("Import now");

    assertThat(admin.find("main")).containsText("Imported as I-1");
    admin.page().getByText("I-1 · WOUF").click();
    admin.page().getByText("T-7.md → history").click();
    assertThat(admin.find("main")).containsText("Mend the <b>notes</b>.");
    assertThat(team.cli("draft", "show", "D-1").exits(0).out()).contains("*/**/*.md");
    admin.page().getByText("D-1 · Mend").click();
    admin.press("Drop");
    assertThat(admin.page().getByText("D-1 · Mend")).isHidden();
    assertThat(team.cli("import", "wouf", brief.toString()).exits(0).json().path("imported"))
        .isEmpty();
  }

  @Test
  void aFolderIsImportedFromTheCommandLine() {
    SampleTeam.write(
        team.folder().resolve("old/.agents/team/config.ini"), "[budget]\nper_day = 5000\n");
    SampleTeam.write(
        team.folder().resolve("old/.agents/team/decisions.md"),
        "D-1 2030-01-02 - — Keep the old route\n  Why: It is in use.\n");
    String folder = team.folder().resolve("old").toString();

    assertThat(team.cli("import", "wouf", folder, "--dry-run").exits(0).json().path("differences"))
        .hasSize(1);
    assertThat(team.cli("import", "wouf", folder).exits(0).json().path("id").asString())
        .isEqualTo("I-1");

    assertThat(team.cli("import", "show", "I-1").exits(0).json().at("/items/0/text").asString())
        .contains("It is in use.");
    String export = team.folder().resolve("team.json").toString();
    team.cli("export", "--with-data", "--out", export).exits(0);
    assertThat(
            team.cli("import", "countersign", export, "--dry-run")
                .exits(0)
                .json()
                .at("/imported/0/key")
                .asString())
        .isEqualTo("ledgers.0");
  }

  @Test
  void aLargeExportMakesATeamWhoseEarlierLedgerVerifies() throws IOException {
    Path file = team.folder().resolve("team.json");
    team.cli("export", "--with-data", "--out", file.toString()).exits(0);
    Files.writeString(file, " ".repeat(2 << 20) + Files.readString(file));
    String copy = team.name + "-copy";

    Visitor admin = CHROMIUM.signIn("/teams/" + team.name + "/settings/import");
    admin.choose("Tool", "Countersign").fill("New team", copy);
    admin.page().waitForFileChooser(() -> admin.press("Choose a file")).setFiles(file);
    assertThat(admin.find("main")).containsText("Dry run of team.json");
    assertThat(admin.find("main")).not().containsText("Ledgers from other installations");
    admin.press("Import now").follow("Go to the team");

    assertThat(admin.find("main")).containsText("Ledgers from other installations");
    assertThat(
            team.cli("import", "countersign", file.toString())
                .exits(0)
                .json()
                .path("id")
                .asString())
        .isEqualTo("I-1");
    String ledger = team.folder().resolve("earlier.jsonl").toString();
    team.cli("import", "ledgers", "--out", ledger).exits(0);
    String key = team.cli("import", "ledgers").exits(0).json().at("/ledgers/0/key").asString();
    Path keys = SampleTeam.write(team.folder().resolve("earlier.key"), key);
    Installation.shared().cli("ledger", "verify", ledger, "--key", keys.toString()).exits(0);
  }
}
