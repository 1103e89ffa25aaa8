package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.countersign.app.harness.RealParts;
import org.countersign.cli.standin.StandInModel;
import org.countersign.core.team.Harness;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The chat with the lead, in a browser. */
@Slow
class LeadIT {
  private static final String KEY = "dummy-provider-key";
  private static final String MESSAGE = "Message to the lead";

  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private final Installation installation = Installation.shared();
  private final SampleTeam team = new SampleTeam(installation);
  private final String chat = "/teams/" + team.name + "/lead";

  /** Every bot is the real Claude Code. */
  @Test
  void aGoalBecomesAPlanTwoTasksAQuestionADecisionAndTwoMerges() throws IOException {
    installClaude();
    try (StandInModel model = StandInModel.start(KEY, new TeamScript())) {
      team.provider(model.url());
      List.of(
              team.worker,
              team.reviewer,
              team.bot("chief", "lead"),
              team.bot("architect", "planner"),
              team.bot("judge", "decide"))
          .forEach(ClaudeScript::cast);
      team.apply().secret("MAIN_KEY", KEY);
      Visitor person = CHROMIUM.signIn(chat);

      person.fill(MESSAGE, TeamScript.GOAL).box(MESSAGE).press("Enter");
      assertThat(person.find(".reply strong")).hasText("a goal");
      person.seesAsText(person.find(".reply"), "a goal. ");
      assertThat(person.box(MESSAGE)).isEmpty();
      person.press("Yes to the goal").confirm("Say yes");
      assertThat(person.panel("Goal G-1")).containsText("handbook/refunds.md");
      person.press("Yes to the plan").confirm("Say yes");

      assertThat(person.panel("Decision DEC-1")).containsText("A few may return used goods.");
      assertThat(person.panel("Question T-2")).containsText(TeamScript.QUESTION);
      assertThat(person.box("Your answer")).hasCount(1);
      person.fill("Your answer", "50 orders").press("Answer").press("Choose option 1");
      assertThat(person.panel("Decision DEC-1")).containsText("Decided by");

      for (String id : List.of("T-2", "T-3")) {
        person.panel("Task " + id).getByText("Read the change").click();
        String head = team.show(id).head().shortId();
        person.press("Approve and merge " + head).confirm("Approve " + head);
        assertThat(person.panel("Evidence")).containsText("Merged into main");
        Path evidence = person.download("Download evidence", team.folder());
        assertThat(team.verify(evidence).exits(0).json().path("commit").asString())
            .isEqualTo(team.remoteGit("rev-parse", "main"));
        assertThat(person.go(chat).panel("Task " + id)).containsText("Merged");
      }
      assertThat(team.remoteGit("rev-list", "--merges", "--count", "main")).isEqualTo("2");
      assertThat(team.remoteGit("show", "main:handbook/orders.md", "main:handbook/refunds.md"))
          .isEqualTo("50 orders\nOption 1");

      // Nothing of all this has woken the lead.
      assertThat(team.cli("lead", "log").exits(0).json().path("turns")).hasSize(1);
      person.fill(MESSAGE, "How did it go?").press("Send");
      assertThat(person.find(".reply").last()).containsText("2 pages are merged");
    }
  }

  @Test
  void aDraftIsEditedAndConfirmedAndAnAnswerIsStopped() {
    team.apply();
    Visitor person = CHROMIUM.signIn(chat);
    person.follow("Add a lead");
    assertThat(person.box("Bot name")).hasValue("lead");
    String script =
        """
        curl -s -o /dev/null $COUNTERSIGN_CONNECTOR_COUNTERSIGN -d '{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params":
          {"name": "draft_brief", "arguments": {"brief": "Paths: docs/**\\nObjective: Write of quinces."}}}'
        echo 'It is drafted, and I am still thinking'; sleep 600
        """;
    team.bot("chief", "lead")
        .putAll(Map.of("harness", "command", "command", List.of("sh", "-c", script)));
    team.apply();

    person.open(chat).fill(MESSAGE, "A note, please.").press("Send");
    assertThat(person.find(".reply")).containsText("It is drafted");
    person.fill("Brief", "Paths: docs/**\nObjective: Write of medlars.");
    person.press("Stop");
    assertThat(person.find(".turn")).containsText("You stopped this answer.");
    person.confirm("Confirm and start");

    assertThat(person.panel("Draft D-1")).containsText("Started as T-1");
    assertThat(team.show("T-1").objective()).isEqualTo("Write of medlars.");
    person.follow("New conversation");
    assertThat(person.find(".turn")).hasCount(0);
    person.follow("A note, please.");
    assertThat(person.find(".reply")).containsText("It is drafted");
  }

  @Test
  void theCommandLineTalksToItToo() {
    assertThat(
            team.apply().cli("lead", "say", "Hello.").exits(1).json().at("/error/code").asString())
        .isEqualTo("no-lead");
    team.bot("chief", "lead")
        .putAll(
            Map.of(
                "harness",
                "command",
                "command",
                List.of("sh", "-c", "grep Hello $COUNTERSIGN_BRIEF")));
    team.apply();

    assertThat(
            installation.cli("lead", "say", "Hello", "there.", "--team", team.name).exits(0).out())
        .isEqualTo("Hello there.\n");
    assertThat(
            team.cli("lead", "say", "--new", "Goodbye.").exits(1).json().path("state").asString())
        .isEqualTo("failed");

    assertThat(team.cli("lead", "list").exits(0).json().findValuesAsString("title"))
        .containsExactly("Goodbye.", "Hello there.");
    assertThat(installation.cli("lead", "log", "--team", team.name).exits(0).out())
        .contains("Goodbye.", "[failed]")
        .doesNotContain("Hello");
    assertThat(team.cli("lead", "stop").exits(1).json().at("/error/code").asString())
        .isEqualTo("lead-idle");
  }

  private void installClaude() throws IOException {
    Path kept = RealParts.installed(Harness.CLAUDE);
    Path link =
        Files.createDirectories(installation.home().harnesses()).resolve(kept.getFileName());
    if (!Files.exists(link)) {
      Files.createSymbolicLink(link, kept);
    }
  }
}
