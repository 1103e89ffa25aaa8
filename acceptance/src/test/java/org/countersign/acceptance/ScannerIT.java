package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The scanner's findings in Chromium and on the command line. */
@Slow
class ScannerIT {
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private static final String RANDOM = "Zk3Vq8LmT1xW" + "c7RbN5yHd2Js" + "P9uGa4Ef6KoQ";
  private static final String TOKEN = "gh" + "p_" + RANDOM;

  private final SampleTeam team = new SampleTeam(Installation.shared());

  @Test
  void anApproverSettlesEachFalseAlarmInOneStep() {
    team.worker(
            "echo gh'p'_%s > docs/sample.txt; echo /home/'mmuster'/x > docs/note.md"
                .formatted(RANDOM))
        .apply();
    Visitor person = CHROMIUM.signIn("/teams/" + team.name + "/new");
    person
        .fill("Objective", "Write a sample.\nUse " + TOKEN)
        .fill("Paths", "docs/**")
        .press("Submit brief");
    assertThat(person.find("main")).containsText("github-token in “Objective”, on line 2.");
    assertThat(person.box("Objective")).hasValue("Write a sample.\nUse " + TOKEN);

    person.press("False alarm: exempt and send");
    Locator state = person.find(".standing .badge");
    assertThat(state).hasText("Halted");
    assertThat(person.find(".alarm")).containsText("docs/sample.txt:1 A GitHub token.");
    person.press("False alarm: exempt and go on");
    assertThat(state).hasText("Ready");
    assertThat(person.find(".halt-banner")).isHidden();
    assertThat(person.find(".scan-findings")).containsText("docs/note.md:1");
    assertThat(person.find(".scan-exempted")).containsText("docs/sample.txt:1");
    person
        .press("Ask for changes")
        .fill("What should be different?", TOKEN)
        .press("Send to the worker");
    assertThat(person.dialog()).containsText("github-token on line 1");
    person.press("Back");

    String id = team.cli("exemption", "list").exits(0).json().at("/exemptions/0/id").asString();
    person
        .follow("Exemptions")
        .press("Revoke " + id)
        .fill("Reason", "It is real.")
        .confirm("Revoke the exemption");
    assertThat(person.find("main")).containsText("Revoked by");

    String brief = SampleTeam.BRIEF + "- It names " + TOKEN;
    assertThat(team.trySubmit(brief).exits(1).toString())
        .contains("on line 5")
        .doesNotContain(RANDOM);
    TaskView halted =
        team.act(team.show("T-1"), "changes", "--message", TOKEN, "--false-alarm", "A dummy.");
    assertThat(halted.state()).isEqualTo(TaskState.HALTED);
    assertThat(team.act(halted, "send-back").state()).isEqualTo(TaskState.HALTED);
    assertThat(team.act(halted, "false-alarm").state()).isEqualTo(TaskState.READY);
  }
}
