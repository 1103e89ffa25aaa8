package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A team sets its rules and what it protects, and then answers a task's question. */
@Slow
class DangersIT {
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private final SampleTeam team = new SampleTeam(Installation.shared());
  private final String home = "/teams/" + team.name;

  @Test
  void fromTheSettingsToAVerifiedMerge() {
    team.push("docs/old.md", "Old.")
        .push("docs/a.md", "Moved.")
        .worker(
            "cd docs; rm old.md; mv a.md b.md; echo {} > package.json; echo x > '<b>keys'; chmod +x '<b>keys'")
        .apply();
    Visitor admin = CHROMIUM.signIn(home + "/settings/policy");
    admin.choose("Trust level", "Strict").fill("Protected paths", "docs/*keys");
    admin.press("Review change").confirm("Save");

    TaskView task = team.run(SampleTeam.BRIEF);
    assertThat(team.cli("request", "show", task.awaitedRequest()).exits(0).json().path("dangers"))
        .hasSize(4);
    assertThat(admin.open(home + "/tasks/" + task.id()).find(".dangers > div"))
        .containsText(
            new String[] {"docs/<b>keys", "docs/a.md → docs/b.md", "docs/old.md", "Dependencies"});
    admin.openFromInbox("4 dangerous changes");
    assertThat(admin.panel("What is asked")).containsText("docs/old.md");
    admin.press("Approve").confirm("Approve the request");

    assertThat(team.approve(team.settled(task.id())).state()).isEqualTo(TaskState.MERGED);
    assertThat(team.verify(team.evidence(task.id())).exits(0).out())
        .contains(task.awaitedRequest());
    team.cli("ledger", "audit").exits(0);

    admin.open(home + "/settings/constitution");
    assertThat(admin.panel("Constitution")).containsText("A halt is final.");
    admin.fill("Rules", "Be brief.\nWrite tests: always.");
    admin.press("Review change");
    assertThat(admin.dialog()).containsText("This widens");
    admin.confirm("Save");
    assertThat(team.cli("constitution").exits(0).json().path("rules").toString())
        .isEqualTo("[\"Be brief.\",\"Write tests: always.\"]");
  }
}
