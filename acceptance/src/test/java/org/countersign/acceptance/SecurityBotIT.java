package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.countersign.core.Json;
import org.countersign.core.security.SecurityCheck;
import org.countersign.core.task.TaskView;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The security bot's verdicts in Chromium and on the command line. */
@Slow
class SecurityBotIT {
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private static final String BRIEF = "Class: security\n" + SampleTeam.BRIEF;

  private final Installation installation = Installation.shared();
  private final SampleTeam team = new SampleTeam(installation);

  private static String report(String kind) {
    Map<String, Object> checks = new HashMap<>();
    Stream.of(SecurityCheck.values()).forEach(check -> checks.put(check.word(), List.of()));
    checks.put(
        "pathways",
        List.of(Map.of("kind", kind, "detail", "docs/note.md:1 It <b>listens</b> on a port.")));
    return "printf '{\"commit\":\"%s\",\"checks\":"
        + Json.write(checks)
        + "}' $COUNTERSIGN_COMMIT > $COUNTERSIGN_RESULT";
  }

  @Test
  void aHaltIsOverruledWithAReasonAndConditionsAreAccepted() {
    String script =
        "if grep -q Mildly $COUNTERSIGN_BRIEF; then %s; else %s; fi"
            .formatted(report("new-connection"), report("way-in"));
    Map<String, Object> warden =
        Map.of(
            "name",
            "warden",
            "role",
            "security",
            "harness",
            "command",
            "command",
            List.of("sh", "-c", script));
    team.file.put("bots", List.of(team.worker, team.reviewer, warden));
    TaskView task = team.apply().run(BRIEF);
    String head = task.head().shortId();
    Visitor person = CHROMIUM.signIn("/teams/" + team.name + "/tasks/" + task.id());
    assertThat(person.find(".standing .badge")).hasText("Halted");
    assertThat(person.panel("Security verdict")).containsText("It <b>listens</b> on a port.");

    String halt = team.cli("halt", "list").exits(0).json().at("/halts/0/id").asString();
    team.cli("halt", "retract", halt, "--reason", "I have read it.").exits(0);
    assertThat(installation.cli("task", "show", task.id(), "--team", team.name).exits(0).out())
        .contains(
            "The brief has the class security.", "HALT, pathways/way-in", "--overrule REASON");
    assertThat(team.cli("task", "approve", task.id(), "--commit", head).exits(1).toString())
        .contains("security-halted");
    person
        .press("Overrule and approve " + head)
        .fill("Why do these findings not hold?", "It is only a note.")
        .tick("I overrule the HALT", true);
    person.confirm("Approve " + head);
    assertThat(person.panel("Evidence")).isVisible();
    assertThat(team.verify(team.evidence(task.id())).exits(0).out())
        .contains("overruled that HALT");

    TaskView mild = team.run(BRIEF + "- Mildly.\n");
    head = mild.head().shortId();
    assertThat(
            team.cli("task", "approve", mild.id(), "--commit", head, "--overrule", "No.")
                .exits(1)
                .toString())
        .contains("nothing-to-overrule");
    person.open("/teams/" + team.name + "/tasks/" + mild.id()).press("Approve and merge " + head);
    assertThat(person.dialog()).containsText("It <b>listens</b> on a port.");
    person.tick("I accept these conditions", true).confirm("Approve " + head);
    assertThat(person.panel("Evidence")).isVisible();
  }
}
