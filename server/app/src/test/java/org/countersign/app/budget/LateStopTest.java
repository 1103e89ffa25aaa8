package org.countersign.app.budget;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.countersign.app.task.TestTeam;
import org.countersign.cli.standin.Reply;
import org.countersign.cli.standin.StandInModel;
import org.countersign.core.sandbox.SandboxPaths;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Ten calls that each cost at most, and in fact, 0.30, under a limit of 1.00. */
@EnabledIfEnvironmentVariable(
    named = "COUNTERSIGN_TEST_ALL",
    matches = "1",
    disabledReason = "Slow: runs with --all.")
class LateStopTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          anthropic | messages         | "stream":true,"max_tokens":20                    | per_task
          openai    | responses        | "stream":true,"input":[],"max_output_tokens":20 | per_day
          openai    | chat/completions | "stream":true,"max_tokens":20                    | per_month
          openai    | chat/completions | "max_completion_tokens":20                       | per_run
          """)
  void theFourthCallIsRefusedInEveryApiAndPeriod(
      String api, String path, String members, String period, @TempDir Path folder) {
    try (StandInModel model = StandInModel.start(Priced.KEY, _ -> Reply.text("ok"))) {
      TestTeam team = new TestTeam(folder);
      team.worker =
          "for i in $(seq 10); do curl -s %s/v1/%s -d '{\"model\":\"m\",%s}'; done"
              .formatted(SandboxPaths.GATEWAY_URL, path, members);
      Priced.apply(team, api, model, Map.of(period, Map.of("cost", 1)));

      TaskView task = team.drain(team.submit(TestTeam.BRIEF));

      assertThat(task.state()).isEqualTo(TaskState.LIMITED);
      assertThat(task.reason()).contains(period + " is reached: 0.9 of 1 spent");
      assertThat(model.calls()).hasSize(3);
    }
  }
}
