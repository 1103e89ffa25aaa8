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
import org.countersign.app.store.TestDatabase;
import org.countersign.app.task.TestTeam;
import org.countersign.cli.standin.Reply;
import org.countersign.cli.standin.StandInModel;
import org.countersign.core.authority.Halt;
import org.countersign.core.budget.SpendReport;
import org.countersign.core.task.RunView;
import org.countersign.core.task.TaskView;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PurseTest {

  @Test
  void aCallThatIsCutOffCostsItsReservationAndLeavesNone(@TempDir Path folder) throws Exception {
    TestTeam team = new TestTeam(folder);
    CompletableFuture<Void> arrived = new CompletableFuture<>();
    CompletableFuture<Reply> answer = new CompletableFuture<>();
    try (StandInModel model =
        StandInModel.start(
            Priced.KEY,
            _ -> {
              arrived.complete(null);
              return answer.join();
            })) {
      String call =
          "curl -s $ANTHROPIC_BASE_URL/v1/messages -d '{\"model\": \"m\", \"max_tokens\": 20}'";
      team.worker = call;
      Priced.apply(team, "anthropic", model, Map.of("per_day", Map.of("cost", 1)));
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

  @ParameterizedTest
  @ValueSource(strings = {"tokens", "cost"})
  void aSecretInAModelsNameIsNeitherBookedNorQuoted(String capped, @TempDir Path folder) {
    try (StandInModel model = StandInModel.start(Priced.KEY, _ -> Reply.text("ok"))) {
      TestTeam team = new TestTeam(folder);
      // The first name has the secret where it is cut for the books, the others where a quote is.
      team.worker =
          """
          S=plum-7741; S=$S-river
          for zeros in 190 1 30 50 70; do
            curl -s $ANTHROPIC_BASE_URL/v1/messages -d "$(printf '{"model":"%0*d%s","max_tokens":20}' $zeros 0 $S)"
          done
          """;
      Priced.apply(team, "anthropic", model, Map.of("per_day", Map.of(capped, 9000)));

      TaskView task = team.drain(team.submit("Class: analysis\nObjective: Think."));

      List<String> booked =
          TestDatabase.database()
              .call(
                  team.first.organisation(),
                  tx -> tx.list("select model from model_call", row -> row.getString(1)));
      String kept = booked + " " + task + team.log(task.id(), RunView.Kind.WORKER);
      assertThat(booked).hasSize(capped.equals("cost") ? 0 : 5);
      assertThat(kept).contains("0[secret KEY]").doesNotContain("plum");
    }
  }

  private static SpendReport.Standing day(TestTeam team) {
    return get(Spending.class).report(team.first, team.name, 1).caps().getFirst();
  }
}
