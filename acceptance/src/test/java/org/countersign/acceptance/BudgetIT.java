package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.acceptance.SampleTeam.BRIEF;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.countersign.cli.standin.Reply;
import org.countersign.cli.standin.StandInModel;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** Budgets hold to the cent. Each call here costs at most, and in fact, 0.30. */
class BudgetIT {
  private static final String KEY = "a dummy key";
  private static final String CALL =
      """
      call() { curl -s -o /dev/null -w 'status %{http_code}\\n' "$ANTHROPIC_BASE_URL/v1/messages" \\
        -d '{"model": "'${2:-m}'", "max_tokens": 20, "messages": [{"role": "user", "content": "'$1'"}]}'; }
      echo x > docs/note.md
      """;

  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private final Installation installation = Installation.shared();
  private final StandInModel model = StandInModel.start(KEY, call -> Reply.text("ok"));

  @AfterEach
  void stopTheModel() {
    model.close();
  }

  @Test
  void theCallThatWouldPassTheLimitIsNotForwarded() {
    SampleTeam team = team("for i in $(seq 10); do call $i; done", "per_run", 1);

    TaskView task = applied(team).run(BRIEF);

    assertThat(task.state()).isEqualTo(TaskState.LIMITED);
    assertThat(task.reason()).contains("per_run is reached: 0.9 of 1 spent");
    assertThat(model.calls()).hasSize(3);
    assertThat(task.runs().getFirst().tokens())
        .isEqualTo(3L * (StandInModel.INPUT_TOKENS + StandInModel.OUTPUT_TOKENS));
  }

  @Test
  void parallelCallsOfParallelTasksShareOneDay() {
    SampleTeam team = applied(team("for i in $(seq 12); do call $i & done; wait", "per_day", 4));

    Stream.generate(() -> team.submit(BRIEF)).limit(3).toList().forEach(team::settled);

    assertThat(model.calls()).hasSize(13);
    JsonNode cap = team.cli("spend").exits(0).json().at("/caps/0");
    assertThat(cap.at("/spent/cost").decimalValue()).isEqualByComparingTo("3.9");
    assertThat(cap.at("/reserved/tokens").asLong()).isZero();
    Visitor lead = CHROMIUM.signIn("/teams/" + team.name);
    assertThat(lead.find(".notice")).containsText("Per day: 3.9 of 4");
    lead.follow("Spend");
    assertThat(lead.panel("By bot")).containsText("3.90");
    lead.press("Set the organisation's cap").fill("Tokens", "lots").press("Set the cap");
    assertThat(lead.dialog()).containsText("is not a number");
    lead.fill("Tokens", "900000000").confirm("Set the cap");
    assertThat(lead.panel("Budgets")).containsText("Per month of the organisation");
    installation.cli("budget", "set", "per_month", "--none").exits(0);
  }

  @Test
  void aBotAndTheOrganisationHaveCapsOfTheirOwn() {
    SampleTeam team = team("call 1; call 2", "per_month", 100);
    team.worker.put("budget", Map.of("per_month", Map.of("cost", 0.5)));
    assertThat(applied(team).run(BRIEF).reason()).contains("per_month of the bot coder is reached");

    SampleTeam other = applied(team("call 1", "per_month", 100));
    installation.cli("budget", "set", "per_day", "--tokens", "250").exits(0);
    try {
      assertThat(other.run(BRIEF).reason()).contains("per_day of the organisation is reached");
    } finally {
      installation.cli("budget", "set", "per_day", "--none").exits(0);
    }
    assertThat(model.calls()).hasSize(1);
    assertThat(
            other
                .cli("ledger", "list", "--kind", "organisation-budget-set")
                .json()
                .path("entries")
                .size())
        .isEqualTo(2);
    assertThat(
            new Colleague(installation, "lead")
                .cli("budget", "set", "per_day", "--cost", "1", "--json")
                .code())
        .isEqualTo("role-missing");
    installation.cli("budget", "set", "per_day", "--cost", "-1").exits(2);
  }

  @Test
  void aModelWithoutAPriceALoopAndABotPastItsLastDayAreStopped() {
    assertThat(applied(team("call 1 other", "per_run", 100)).run(BRIEF).reason())
        .contains("has no price");
    assertThat(model.calls()).isEmpty();

    assertThat(
            applied(team("for i in $(seq 30); do call same; done", "per_run", 100))
                .run(BRIEF)
                .reason())
        .contains("in a loop");
    assertThat(model.calls()).hasSize(25);

    SampleTeam ended = team("call 1", "per_run", 100);
    ended.worker.put("until", "2020-01-31");
    assertThat(applied(ended).trySubmit(BRIEF).exits(1).code()).isEqualTo("bot-ended");
  }

  private SampleTeam team(String script, String period, int cost) {
    SampleTeam team = new SampleTeam(installation).worker(CALL + script);
    team.file.put(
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
                "MAIN_KEY",
                "prices",
                Map.of("m", Map.of("input", 0, "output", 300_000 / StandInModel.OUTPUT_TOKENS)))));
    team.file.put("budget", Map.of(period, Map.of("cost", cost)));
    team.worker.put("provider", "main");
    return team;
  }

  private static SampleTeam applied(SampleTeam team) {
    return team.apply().secret("MAIN_KEY", KEY);
  }
}
