package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import java.util.List;
import java.util.Map;
import org.assertj.core.api.Assertions;
import org.countersign.core.Json;
import org.countersign.core.task.TaskState;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Slow
class DecisionIT {
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  @Test
  void aPersonReadsTheAdviceAndChoosesInTheConsole() {
    SampleTeam team =
        new SampleTeam(Installation.shared())
            .worker(
                "if grep -q 'Option 1' $COUNTERSIGN_BRIEF; then echo Done. > docs/note.md; else %s; fi"
                    .formatted(
                        SampleTeam.options(
                            "Where should the notes be kept?",
                            "In <b>files</b> beside the code, one for each order, which the nightly export already picks up",
                            "In a table")));
    String advice =
        Json.write(
            Map.of(
                "summary",
                "A table can be searched.",
                "choice",
                2,
                "risk",
                "It needs a migration.",
                "reversible",
                true));
    team.file.put(
        "bots",
        List.of(
            team.worker,
            team.reviewer,
            Map.of(
                "name",
                "judge",
                "role",
                "decide",
                "harness",
                "command",
                "command",
                List.of("sh", "-c", "echo '%s' > $COUNTERSIGN_RESULT".formatted(advice)))));
    String id = team.apply().run(SampleTeam.BRIEF).id();

    Visitor person = CHROMIUM.signIn("/teams/" + team.name + "/tasks/" + id);
    person.find("a.item").click();
    assertThat(person.find(".advice")).containsText("It needs a migration.");
    assertThat(person.find(".rows")).containsText("In <b>files</b>");
    person.press("Choose option 1");

    assertThat(person.find(".outcome")).containsText("In <b>files</b>");
    Assertions.assertThat(team.settled(id).state()).isEqualTo(TaskState.READY);
    assertThat(CHROMIUM.signIn("/teams/" + team.name + "/decisions").find("a.item"))
        .containsText("Decided");
  }
}
