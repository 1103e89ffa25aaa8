package org.countersign.app.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.countersign.app.budget.Priced;
import org.countersign.app.chat.TestLead;
import org.countersign.app.task.TestTeam;
import org.countersign.cli.standin.Call;
import org.countersign.cli.standin.Reply;
import org.countersign.cli.standin.StandInModel;
import org.countersign.core.chat.Turn;
import org.countersign.core.team.Harness;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The real CLIs as the lead. */
@Timeout(300)
@EnabledIfEnvironmentVariable(named = "COUNTERSIGN_TEST_ALL", matches = "1")
class LeadClisTest {
  @ParameterizedTest
  @CsvSource({"CLAUDE, anthropic, claude-sonnet-5-6", "CODEX, openai, gpt-5.5"})
  void itDraftsAndAnswersAndNoOtherCallReachesItsSandbox(
      Harness harness, String api, String modelName, @TempDir Path folder) throws IOException {
    CliTeam.install(harness);
    TestTeam team = new TestTeam(folder);
    TestLead lead = new TestLead(team);
    lead.keys.remove("command");
    lead.keys.putAll(Map.of("harness", harness.word(), "provider", "main", "model", modelName));
    Function<Call, Reply> script =
        call ->
            switch (call.toolResults()) {
              case 0 -> CliTeam.shell(harness, "ls");
              case 1 ->
                  Reply.tool(
                      "mcp__countersign" + (harness == Harness.CLAUDE ? "__" : ".") + "draft_brief",
                      Map.of("brief", TestTeam.BRIEF));
              default -> Reply.text("It is **drafted**.");
            };
    try (StandInModel model = StandInModel.start(Priced.KEY, script)) {
      Priced.apply(team, api, model, Map.of());

      Turn turn = lead.ask(team.first, "Have a note written.");

      assertThat(turn.state()).as(turn.reason() + lead.log(turn)).isEqualTo(Turn.State.ANSWERED);
      assertThat(turn.reply()).isEqualTo("It is **drafted**.");
      assertThat(turn.tools())
          .as(lead.log(turn) + model.calls().getFirst().tools())
          .containsExactly("draft_brief");
      List<Call> calls = model.calls();
      assertThat(calls.getFirst().prompt()).contains("# Your role: lead", "Have a note written.");
      assertThat(calls.getFirst().tools()).doesNotContain("Bash", "Read", "exec_command", "shell");
      assertThat(calls.get(1).lastToolResult()).contains("by the rule lead-tools-only");
      assertThat(calls.get(2).lastToolResult()).contains("D-1");
    }
  }
}
