package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A team's and the organisation's extension of the pack, in Chromium and on the command line. */
@Slow
class PackIT {
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private final SampleTeam team = new SampleTeam(Installation.shared()).apply();

  @Test
  void anExtensionIsAVersionWithItsDifference() {
    Visitor admin = CHROMIUM.signIn("/teams/" + team.name + "/settings/pack");

    admin.fill("Additions to roles", "review: {read_only: true, tools: [write]}");
    admin.press("Review change");
    assertThat(admin.find("main")).containsText("is called read-only");
    admin.fill("Additions to roles", "worker:\n  text: Count <b>medlars</b>.\n  tools: [write]");
    admin.press("Review change").confirm("Save");

    admin.page().getByText("Changed by the team").click();
    assertThat(admin.find("main")).containsText("+Count <b>medlars</b>.");
    assertThat(team.cli("pack", "history").exits(0).json().at("/tools/worker")).hasSize(1);
    assertThat(team.cli("pack", "diff", "--from", "1").exits(0).out()).contains("medlars");

    // Only a dry run, since every other test's team would feel it.
    admin
        .follow("The organisation's pack")
        .fill("Rules, roles and skills", "rules: [Name nobody.]");
    assertThat(admin.press("Show the difference").dialog()).containsText("+Name nobody.");
    assertThat(
            Installation.shared()
                .cliWithInput(
                    "rules: [Name nobody.]", "pack", "organisation", "set", "-", "--dry-run")
                .exits(0)
                .out())
        .contains("+Name nobody.");
  }
}
