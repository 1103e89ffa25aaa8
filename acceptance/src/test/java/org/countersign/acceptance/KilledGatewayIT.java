package org.countersign.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.acceptance.SampleTeam.BRIEF;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.countersign.core.task.TaskState;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Three tasks share a day's budget, drop streams at both ends, and lose their server. */
@Slow
class KilledGatewayIT {
  private static final int TASKS = 3;
  private static final int LIMIT = 12;
  private static final long MILLION = 1_000_000;
  private static final String BOT =
      """
      call() { printf '%s' $1 $2 |
        curl -s -o /dev/null -w '%%{http_code}\\n' --data-binary @- "$ANTHROPIC_BASE_URL/v1/messages"; }
      leave() { printf '%1$s' left $1 |
        curl -sN --data-binary @- "$ANTHROPIC_BASE_URL/v1/messages" | head -1; }
      for i in 1 2; do call whole $i & call cut $i & leave $i & done; wait
      for i in 1 2 3; do call held $i & done; wait
      for i in $(seq 40); do call whole $i & done; wait
      """
          .formatted(StreamingModel.request("%s %s"));

  private record Booked(long spent, long reserved) {}

  @Test
  void theBooksStayBetweenWhatWasServedAndTheLimit() {
    try (Installation installation = new Installation();
        StreamingModel model = new StreamingModel()) {
      installation.up();
      SampleTeam team = new SampleTeam(installation).worker(BOT);
      team.file.put("budget", Map.of("per_day", Map.of("cost", LIMIT)));
      model.serve(team);
      List<String> tasks = Stream.generate(() -> team.submit(BRIEF)).limit(TASKS).toList();
      Installation.await(
          "the held streams", () -> audited(team, model).reserved() > 0 && model.held.get() == 9);
      Booked before = audited(team, model);
      assertThat(before.reserved()).isGreaterThan(9 * 300_000L);

      ProcessHandle server = ProcessHandle.of(installation.pid()).orElseThrow();
      assertThat(server.destroyForcibly()).isTrue();
      Installation.await("the end of its streams", () -> model.held.get() == 0);
      model.release();
      installation.up();
      Installation.await(
          "the tasks' endings",
          () -> {
            audited(team, model);
            return tasks.stream().noneMatch(id -> team.show(id).state().isMoving());
          });

      Booked after = audited(team, model);
      assertThat(tasks)
          .map(team::show)
          .allSatisfy(
              task -> assertThat(task.state()).as(task.reason()).isEqualTo(TaskState.LIMITED));
      assertThat(after.reserved()).isZero();
      assertThat(after.spent())
          .as("less than a call is left")
          .isGreaterThan(LIMIT * MILLION - 330_000);
      assertThat(after.spent() - model.servedMillionths())
          .as("only the input of the calls that died is overstated")
          .isBetween(0L, 250_000L);
    }
  }

  /** Requires what must hold at any moment. */
  private static Booked audited(SampleTeam team, StreamingModel model) {
    long served = model.servedMillionths();
    JsonNode day = team.cli("spend").exits(0).json().at("/caps/0");
    Booked booked = new Booked(millionths(day.path("spent")), millionths(day.path("reserved")));
    assertThat(booked.spent() + booked.reserved()).isBetween(served, LIMIT * MILLION);
    return booked;
  }

  private static long millionths(JsonNode spend) {
    return spend.path("cost").decimalValue().movePointRight(6).longValueExact();
  }
}
