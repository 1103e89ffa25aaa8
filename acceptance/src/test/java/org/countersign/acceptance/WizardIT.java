package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import org.countersign.cli.standin.Reply;
import org.countersign.cli.standin.StandInModel;
import org.countersign.core.task.TaskState;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** From no team to a first task, in the browser alone. */
@Slow
class WizardIT {
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private static final String KEY = "a-dummy-key-of-the-wizard";

  private static final String TAKEN = "There already is a team named";

  private final Installation installation = Installation.shared();
  private final SampleTeam team = new SampleTeam(installation);

  @Test
  void theWizardLeadsToAFirstTaskThatUsesTheKey() {
    try (StandInModel model = StandInModel.start(KEY, _ -> new Reply.Text("Hello."))) {
      Visitor admin = CHROMIUM.signIn("/new-team");
      Wizard wizard = new Wizard(admin).repository(team);

      admin.fill("API address", model.url().toString()).fill("API key", "a-wrong-key");
      admin.press("Test connection");
      assertThat(admin.find(".connection:visible")).containsText("answered 401");
      wizard.provider(model.url(), KEY);
      wizard.bots(team);
      installation.cli("team", "show", team.name).exits(2);
      assertThat(admin.panel("Summary")).containsText("MAIN_KEY");
      wizard.create(team);
      assertThat(admin.page().content()).doesNotContain(KEY);
      wizard.firstTask("Write a note.", "docs/**");

      assertThat(team.settled("T-1").state()).isEqualTo(TaskState.READY);
      assertThat(team.cli("team", "test").exits(0).out()).contains("accepts the key");
    }
  }

  @Test
  void aFaultShowsAtItsFieldAndGoingBackLosesNothing() {
    SampleTeam taken = new SampleTeam(installation).apply();
    Visitor admin = CHROMIUM.signIn("/new-team").press("Continue");
    assertThat(admin.find("[invalid] [slot=error-message]")).hasCount(4);

    admin.fill("Team name", taken.name).fill("Repository address", "ftp://example.org/app.git");
    admin.fill("Gate command", "make test").press("Continue");
    assertThat(admin.find("[invalid] [slot=error-message]")).containsText(new String[] {TAKEN});
    admin.fill("Team name", team.name).press("Continue");
    assertThat(admin.box("Repository address")).hasAttribute("aria-invalid", "true");
    admin.fill("Repository address", team.remote().toString());
    Wizard wizard = new Wizard(admin).next("Provider").noProvider().bots(team);
    admin.follow("Overview");
    admin.dialog().getByText("Back").click();
    team.apply();
    admin.press("Create the team");

    assertThat(admin.find("[invalid] [slot=error-message]")).containsText(new String[] {TAKEN});
    assertThat(admin.box("Gate command")).hasValue("make test");
    admin.fill("Team name", team.name + "-b");
    wizard.next("Provider").next("Bots").next("Summary");
    admin.press("Create the team");
    assertThat(admin.find("h1")).containsText(team.name + "-b");
  }
}
