package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.acceptance.SampleTeam.planned;
import static org.countersign.acceptance.Visitor.MARKUP;

import java.util.List;
import java.util.Map;
import org.countersign.core.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A goal from its proposal to its end, in Chromium and on the command line. */
@Slow
class GoalIT {
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private final Installation installation = Installation.shared();
  private final SampleTeam team = new SampleTeam(installation);

  @Test
  void eachYesCountsOnlyForWhatWasShown() {
    String first = planned("guide", "docs/guide.md", "none", "Write the guide. " + MARKUP);
    String draft = first + planned("index", "docs/*.md", "none", "List all pages.");
    Map<String, Object> planner =
        Map.of(
            "name",
            "architect",
            "role",
            "planner",
            "harness",
            "command",
            "command",
            List.of(
                "sh",
                "-c",
                "cat > $COUNTERSIGN_RESULT <<'END'\n%s\nEND"
                    .formatted(Json.write(Map.of("summary", draft)))));
    team.file.put("bots", List.of(team.worker, team.reviewer, planner));
    team.worker("echo more >> docs/guide.md; " + SampleTeam.status("done", "The guide is there."))
        .apply();
    Visitor person = CHROMIUM.signIn("/teams/" + team.name + "/goals");

    person
        .press("New goal")
        .fill("What is to be achieved", "Rewrite the manual, then list its pages.");
    assertThat(person.dialog()).containsText("This reads like a goal");
    person.confirm("Propose the goal");
    person.press("Yes to the goal").confirm("Say yes");
    assertThat(person.find(".goal-problems")).containsText("guide and index are in one wave");
    person.seesAsText(person.find(".goal-plan"), "Write the guide. ");

    String mended = first + planned("index", "docs/*.md", "guide", "List all pages.");
    person.press("Edit the plan").fill("Plan", mended);
    person.confirm("Save the plan");
    person.press("Yes to the plan");
    installation
        .cliWithInput(
            mended.replace("all pages", "some pages"),
            "goal",
            "plan",
            "G-1",
            "-",
            "--team",
            team.name)
        .exits(0);
    person.press("Say yes");
    assertThat(person.dialog()).containsText("The yes is not for G-1 as it stands now.");
    person.confirm("Back");
    String shown = installation.cli("goal", "show", "G-1", "--team", team.name).exits(0).out();
    assertThat(shown)
        .contains("index, wave 2, after guide", "List some pages.", "--seen " + seen());
    team.cli("goal", "yes", "G-1", "--seen", seen()).exits(0);

    assertThat(person.find(".goal-work")).containsText("Waiting: it starts after T-2.");
    team.approve(team.settled("T-2"));
    team.approve(team.settled("T-3"));
    person.openFromInbox("Rewrite the manual");
    person.press("Yes to the work").confirm("Say yes");
    assertThat(person.find(".goal-work")).containsText("The guide is there.");
    person.press("Yes, the goal is met").confirm("Say yes");
    assertThat(team.cli("goal", "list").exits(0).json().path("goals")).isEmpty();
    assertThat(team.cli("goal", "list", "--all").json().at("/goals/0/state").asString())
        .isEqualTo("done");
    assertThat(person.follow("Goals").find("a.item[href$='/goals/G-1']")).containsText("Done");
  }

  private String seen() {
    return team.cli("goal", "show", "G-1").exits(0).json().path("seen").asString();
  }
}
