package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.countersign.cli.standin.Reply;
import org.countersign.cli.standin.StandInModel;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The forms of a team's settings. */
@Slow
class SettingsIT {
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private static final String FILE =
      """
      # Ask the lead before you change this.
      name: TEAM
      repositories:
        - name: app
          url: "REMOTE"
          gate: "true" # for now
      bots:
        # The one that writes.
        - name: coder
          role: worker
          harness: command
          command: [sh, -c, "true"]
          network: [a.example.org, b.example.org]
          timeout: 30m
        - {name: checker, role: review, harness: command, command: [./review.sh, --strict]}
      """;

  private final Installation installation = Installation.shared();
  private final SampleTeam team = new SampleTeam(installation);
  private final String settings = "/teams/" + team.name + "/settings";

  @BeforeEach
  void applyAFileWithComments() {
    Path file =
        SampleTeam.write(
            team.folder().resolve("team.yaml"),
            FILE.replace("TEAM", team.name).replace("REMOTE", team.remote().toString()));
    installation.cli("apply", file.toString()).exits(0);
  }

  @Test
  void aProviderWithItsKeyAndPricesThenABotAndABudget() {
    try (StandInModel model = StandInModel.start("a-dummy-key", _ -> new Reply.Text("Hello."))) {
      Visitor admin = CHROMIUM.signIn("/teams");
      admin.follow("Settings of " + team.name);
      assertThat(admin.panel("Harnesses")).isVisible();
      admin.follow("Providers").follow("Add a provider");
      admin.fill("API address", model.url().toString()).fill("API key", "a-dummy-key");
      admin.fill("Strong model", "large").find("summary:has-text('Prices')").click();
      admin.press("Add a price").fill("Model", "large").fill("Input", "3").fill("Output", "much");
      admin.press("Review change");
      assertThat(admin.box("Output")).hasAttribute("aria-invalid", "true");
      admin.fill("Output", "15").press("Review change");
      assertThat(admin.dialog()).containsText("This widens what the team may do");
      assertThat(admin.dialog()).not().containsText("a-dummy-key");
      admin.confirm("Save").press("Test connection: main");
      assertThat(admin.panel("Providers")).containsText("accepts the key");

      admin.follow("Bots").follow("Add a bot").fill("Bot name", "Coder").press("Review change");
      assertThat(admin.find("[invalid] [slot=error-message]")).containsText("is taken");
      admin.fill("Bot name", "second").press("Review change").confirm("Save");
      admin.press("Put first: second").confirm("Save");
      assertThat(admin.find("a.entry-name")).hasText(new String[] {"second", "coder", "checker"});

      admin.follow("Budgets").fill("Cost in a month", "500").press("Review change");
      assertThat(admin.dialog()).containsText("This widens nothing");
      admin.confirm("Save");
      admin.follow("Providers").follow("main").press("Remove main");
      assertThat(admin.find(".save-bar")).containsText("This does not fit second");
      admin.follow("Secrets");
      assertThat(admin.panel("Secrets")).containsText("Provider main");
      admin.follow("Repositories").press("Test connection: app");
      assertThat(admin.panel("Repositories")).containsText("Its branch main is at");

      assertThat(definition(admin))
          .contains(
              "# Ask the lead", "# for now", "# The one that writes.", "cost: 500", "output: 15")
          .doesNotContain("a-dummy-key");
    }
  }

  @Test
  void twoPeopleWhoEditOneBotLoseNothing() {
    Visitor first = CHROMIUM.signIn(settings + "/bots").follow("coder");
    Visitor second = CHROMIUM.signIn(settings + "/bots").follow("coder");
    Visitor third = CHROMIUM.signIn(settings + "/file");
    third.fill(
        "Team file (YAML)",
        third.box("Team file (YAML)").inputValue().replace("the lead", "the admin"));
    first.fill("Hosts", "a.example.org").fill("Time limit", "10m").press("Review change");
    second.fill("Hosts", "a.example.org\nb.example.org\nc.example.org").fill("Time limit", "20m");
    second.fill("Shell command", "echo '" + Visitor.MARKUP + "'").press("Review change");
    second.seesAsText(second.dialog(), "echo '");

    first.confirm("Save");
    second.press("Save");

    assertThat(second.dialog()).containsText("so nothing was saved");
    assertThat(second.dialog().locator(".notice li")).hasText("Time limit");
    second.confirm("Save");
    third.press("Show difference");
    assertThat(third.panel("Team file")).containsText("Their changes are now in your text too.");
    third.confirm("Apply");
    assertThat(definition(first))
        .contains(
            "Ask the admin",
            "a.example.org",
            "c.example.org",
            "time: 20m",
            "[./review.sh, --strict]")
        .doesNotContain("b.example.org");
  }

  @Test
  void aWideningWaitsForASecondPersonAndOutlivesAnotherChange() {
    Colleague colleague = new Colleague(installation, "approver");
    team.cli("roster", "set", colleague.name, "--role", "approver").exits(0);
    Visitor admin = CHROMIUM.signIn(settings + "/policy");
    admin.fill("Hosts for every run", "https://packages.example.org").press("Review change");
    assertThat(admin.box("Hosts for every run")).hasAttribute("aria-invalid", "true");
    admin
        .fill("Hosts for every run", "packages.example.org")
        .press("Review change")
        .confirm("Save");
    assertThat(admin.find("main")).containsText("A change of the team waits for approval");
    assertThat(admin.box("Hosts for every run")).isEmpty();

    admin.follow("Budgets").fill("Tokens in a day", "1000").press("Review change");
    assertThat(admin.dialog()).containsText("Another change waits for approval");
    admin.confirm("Save").press("Bring it up to date").confirm("Save");
    assertThat(admin.button("Bring it up to date")).hasCount(0);

    Visitor approver = CHROMIUM.signIn(colleague, settings + "/budgets");
    assertThat(approver.box("Tokens in a day")).not().isEditable();
    assertThat(approver.button("Review change")).hasCount(0);
    approver.openFromInbox("Apply a team file").press("Approve").confirm("Approve the request");
    assertThat(definition(admin)).contains("packages.example.org", "tokens: 1000");
  }

  private static String definition(Visitor admin) {
    return admin.follow("Team file").box("Team file (YAML)").inputValue();
  }
}
