package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A team's limit of parallel runs and its images, as a person sets and meets them. */
@Slow
class QueueIT {
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private final SampleTeam team = new SampleTeam(Installation.shared());
  private final String home = "/teams/" + team.name;

  @Test
  void aTaskSaysWhyItWaitsAndGoesOnOnceThereIsAPlace() {
    team.worker("grep -q Linger \"$COUNTERSIGN_BRIEF\" && sleep 120; echo more > docs/note.md")
        .apply();
    Visitor admin = CHROMIUM.signIn(home + "/settings/policy");
    admin.fill("Most runs at once", "1");
    admin.press("Review change");
    assertThat(admin.dialog()).containsText("This widens nothing");
    admin.confirm("Save");

    String first = team.submit("Paths: docs/**\nObjective: Linger.");
    String second = team.submit(SampleTeam.BRIEF);

    String why = "Waiting: the team has one run going, which is its limit.";
    assertThat(admin.open(home + "/tasks/" + second).find(".standing")).containsText(why);
    assertThat(team.cli("task", "show", second).exits(0).json().at("/waiting/limit").asString())
        .isEqualTo("team");
    Ran shown = Installation.shared().cli("task", "show", second, "--team", team.name);
    assertThat(shown.exits(0).out()).contains(why);
    team.cli("task", "cancel", first).exits(0);
    assertThat(team.settled(second).state()).isEqualTo(TaskState.READY);
    assertThat(admin.find(".standing")).not().containsText("Waiting:");
  }

  @Test
  void theFormGivesAPriorityAndATaskToWaitFor() {
    TaskView first = team.apply().run(SampleTeam.BRIEF);
    Visitor lead = CHROMIUM.signIn(home);
    lead.follow("New brief").fill("Objective", "Add to the note.").fill("Paths", "docs/**");
    lead.find("summary:has-text('Priority and earlier tasks')").click();
    lead.choose("Priority", "High").fill("Waits for", first.id());
    lead.press("Submit brief");

    assertThat(lead.find(".standing")).containsText(first.id());
    assertThat(team.show("T-2").brief()).contains("Priority: high\nDepends: T-1\n");
  }

  @Test
  void anImageIsSetInTheFormsOfARepositoryAndOfABot() {
    team.apply();
    Visitor admin = CHROMIUM.signIn(home + "/settings/repositories");
    admin.follow("app").find("summary:has-text('Dependencies and tools')").click();
    admin.fill("Container image", "Not an image").press("Review change");
    assertThat(admin.box("Container image")).hasAttribute("aria-invalid", "true");
    admin.fill("Container image", "registry.example.org/bots/java:3");
    admin.press("Review change");
    assertThat(admin.dialog()).containsText("This widens what the team may do");
    assertThat(admin.dialog()).containsText("this server has the local runner");
    admin.confirm("Save");

    admin.follow("Bots").follow("coder").find("summary:has-text('Sandbox')").click();
    admin.fill("Container image", "registry.example.org/bots/node:1");
    admin.press("Review change");
    assertThat(admin.dialog()).containsText("bots/node:1");
  }
}
