package org.countersign.app.budget;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.app.task.Services.get;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.countersign.app.jobs.JobAbandoned;
import org.countersign.app.task.TestTeam;
import org.countersign.app.team.SecretChanges;
import org.countersign.app.team.TeamChanges;
import org.countersign.cli.standin.Reply;
import org.countersign.cli.standin.StandInModel;
import org.countersign.core.Json;
import org.countersign.core.authority.Halt;
import org.countersign.core.budget.SpendReport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PurseTest {
  private static final String KEY = "a dummy key";

  @Test
  void aCallThatIsCutOffCostsItsReservationAndLeavesNone(@TempDir Path folder) throws Exception {
    TestTeam team = new TestTeam(folder);
    CompletableFuture<Void> arrived = new CompletableFuture<>();
    CompletableFuture<Reply> answer = new CompletableFuture<>();
    try (StandInModel model =
        StandInModel.start(
            KEY,
            _ -> {
              arrived.complete(null);
              return answer.join();
            })) {
      String call =
          "curl -s $ANTHROPIC_BASE_URL/v1/messages -d '{\"model\": \"m\", \"max_tokens\": 20}'";
      Map<String, ?> file =
          Map.of(
              "name",
              team.name,
              "repositories",
              List.of(team.repository),
              "budget",
              Map.of("per_day", Map.of("cost", 1)),
              "providers",
              List.of(
                  Map.of(
                      "name",
                      "main",
                      "api",
                      "anthropic",
                      "base_url",
                      model.url().toString(),
                      "key_secret",
                      "KEY",
                      "prices",
                      Map.of("m", Map.of("input", 0, "output", 15_000)))),
              "bots",
              List.of(
                  Map.of(
                      "name",
                      "coder",
                      "role",
                      "worker",
                      "harness",
                      "command",
                      "provider",
                      "main",
                      "command",
                      List.of("sh", "-c", call))));
      get(TeamChanges.class).apply(team.first, Json.write(file), "team.yaml", null, false);
      get(SecretChanges.class).set(team.first, team.name, "KEY", KEY);
      String id = team.submit("Class: analysis\nObjective: Think.");
      CompletableFuture<Void> job = CompletableFuture.runAsync(team::step);
      arrived.get(2, TimeUnit.MINUTES);
      assertThat(day(team).reserved().cost()).isEqualByComparingTo("0.3");

      team.halt(Halt.Scope.TASK, id);

      assertThat(day(team).reserved().tokens()).isZero();
      assertThat(day(team).spent().cost()).isEqualByComparingTo("0.3");
      assertThat(team.task(id).runs().getFirst().tokens()).isEqualTo(day(team).spent().tokens());
      assertThatThrownBy(() -> job.get(2, TimeUnit.MINUTES)).hasCauseInstanceOf(JobAbandoned.class);
      assertThat(day(team).spent().cost()).isEqualByComparingTo("0.3");
    } finally {
      answer.complete(Reply.text("Too late."));
    }
  }

  private static SpendReport.Standing day(TestTeam team) {
    return get(Spending.class).report(team.first, team.name, 1).caps().getFirst();
  }
}
