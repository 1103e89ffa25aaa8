package org.countersign.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.acceptance.SampleTeam.BRIEF;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.countersign.app.store.DatabaseSettings;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;

/** Model calls of real bots, through the sandbox's relay, the running server and its budgets. */
final class ModelBench {
  private static final int RUNS = 4;
  private static final int STREAMS_A_RUN = 250;
  private static final Duration HELD = Duration.ofSeconds(15);
  private static final int ROUNDS = 5;
  private static final int CALLS_A_ROUND = 100;
  private static final int PROMPT_BYTES = 32 * 1024;
  private static final int EARLIER_CALLS = 100_000;

  /** Calls are summed by bot and day, so these stand for ten bots on each day of a month. */
  private static final int EARLIER_BOTS = 300;

  private static final Map<String, ?> AMPLE = Map.of("cost", 900_000_000);

  /** Prints each call's status and seconds. curl's own start is not among them. */
  private static final String CALLS =
      """
      text=$(head -c %d /dev/zero | tr '\\0' x)
      for i in $(seq %d); do
        printf '%s' $i $text | curl -s -o /dev/null -w 'took %%{http_code} %%{time_total}\\n' \\
          --noproxy '*' --data-binary @- "$ANTHROPIC_BASE_URL/v1/messages"
      done
      """
          .formatted(PROMPT_BYTES, CALLS_A_ROUND, StreamingModel.request("whole %s %s"));

  private ModelBench() {}

  static List<Bench.Row> measure() throws IOException {
    try (Installation installation = new Installation();
        StreamingModel model = new StreamingModel()) {
      System.err.println("Starting a server for the model calls");
      installation.up();
      installation.cli("budget", "set", "per_month", "--cost", "900000000").exits(0);
      SampleTeam caller = team(installation, model, CALLS);
      ready(caller, caller.submit(BRIEF));
      // The streams come first, before the calls have grown the heap for them.
      Bench.Row streams = streams(installation, model);
      addEarlierCalls(installation);
      return List.of(calls(caller, model), streams);
    }
  }

  private static Bench.Row streams(Installation installation, StreamingModel model)
      throws IOException {
    int all = RUNS * STREAMS_A_RUN;
    System.err.printf("Holding %d streams open%n", all);
    SampleTeam team =
        team(
            installation,
            model,
            """
            curl -s -Z --parallel-immediate --parallel-max %1$d -d '%2$s' \\
              "$ANTHROPIC_BASE_URL/v1/messages?[1-%1$d]" -o '/tmp/stream#1'
            test $(grep -l message_stop /tmp/stream* | wc -l) = %1$d || exit 1
            """
                .formatted(STREAMS_A_RUN, StreamingModel.request("held")));
    double before = Bench.residentMebibytes(installation.pid());
    List<String> tasks = Stream.generate(() -> team.submit(BRIEF)).limit(RUNS).toList();
    Installation.await(all + " open streams", () -> model.held.get() == all);
    double most = before;
    for (long second = 0; second < HELD.toSeconds(); second++) {
      LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
      most = Math.max(most, Bench.residentMebibytes(installation.pid()));
    }
    assertThat(model.held).hasValue(all);
    model.release();
    tasks.forEach(task -> ready(team, task));
    System.err.printf(Locale.ROOT, "Resident: %.0f MiB before, %.0f MiB with them%n", before, most);
    return Bench.Row.of("1,000 open streams, more resident memory", most - before, 256, "MiB");
  }

  private static Bench.Row calls(SampleTeam team, StreamingModel model) {
    System.err.println("Calling a model directly and through the gateway");
    List<Double> direct = new ArrayList<>();
    List<Double> metered = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      Map<String, String> provider = Map.of("ANTHROPIC_BASE_URL", model.url());
      direct.addAll(
          millis(Ran.program(team.folder(), provider, List.of("sh", "-c", CALLS)).exits(0).out()));
      TaskView task = ready(team, team.submit(BRIEF));
      assertThat(task.runs().getFirst().tokens())
          .isEqualTo(
              CALLS_A_ROUND * (StreamingModel.INPUT_TOKENS + StreamingModel.OUTPUT_CAP / 2L));
      metered.addAll(millis(team.logs(task.id())));
    }
    System.err.printf(
        Locale.ROOT, "Median: %.2f ms direct, %.2f ms metered%n", median(direct), median(metered));
    return Bench.Row.of(
        "a metered model call, added at the median", median(metered) - median(direct), 10, "ms");
  }

  /** A cap is checked against all calls of its month, so a new installation would flatter it. */
  private static void addEarlierCalls(Installation installation) {
    System.err.printf("Booking %d earlier calls%n", EARLIER_CALLS);
    DatabaseSettings settings = DatabaseSettings.of(installation.home());
    try (Connection database =
            DriverManager.getConnection(
                settings.url(), settings.owner(), settings.ownerPassword());
        Statement statement = database.createStatement()) {
      statement.execute(
          """
          set search_path = countersign;
          select set_config('app.tenant', organisation_id::text, false) from directory.first_person;
          insert into model_call (team_id, id, owner_id, run_id, bot, model, tokens, cost, settled, made_at)
          select team_id, gen_random_uuid(), gen_random_uuid(), run_id, 'bot-' || n %% %d, model, tokens, cost, true, made_at
          from (select * from model_call order by made_at limit 1) first, generate_series(1, %d) n
          """
              .formatted(EARLIER_BOTS, EARLIER_CALLS));
      // One transaction leaves a dead sum for each call, where a month of them would reuse the
      // space.
      statement.execute("vacuum (full, analyze) day_spend, model_call");
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  private static SampleTeam team(Installation installation, StreamingModel model, String script) {
    SampleTeam team = new SampleTeam(installation).worker(script + "echo x > docs/note.md");
    team.file.put("budget", Map.of("per_task", AMPLE, "per_month", AMPLE));
    return model.serve(team);
  }

  private static TaskView ready(SampleTeam team, String id) {
    // Asking often would be measured along.
    while (team.show(id).state().isMoving()) {
      LockSupport.parkNanos(Duration.ofSeconds(2).toNanos());
    }
    TaskView task = team.show(id);
    assertThat(task.state()).as(task.reason()).isEqualTo(TaskState.READY);
    return task;
  }

  private static List<Double> millis(String printed) {
    List<Double> times =
        printed
            .lines()
            .filter(line -> line.startsWith("took 200 "))
            .map(line -> 1000 * Double.parseDouble(line.substring("took 200 ".length())))
            .toList();
    assertThat(times).as(printed).hasSize(CALLS_A_ROUND);
    return times;
  }

  private static double median(List<Double> values) {
    return values.stream().sorted().toList().get(values.size() / 2);
  }
}
