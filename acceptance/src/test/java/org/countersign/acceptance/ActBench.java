package org.countersign.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.countersign.app.keys.KeySources;
import org.countersign.app.keys.TeamKeys;
import org.countersign.app.keys.WrappingKeys;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.LockedLedger;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.cli.embedded.EmbeddedPostgres;
import org.countersign.core.Home;
import org.countersign.core.Json;
import org.countersign.core.ledger.Chains;
import org.countersign.runner.Folders;
import tools.jackson.databind.JsonNode;

/**
 * The least that a transaction can do, with and without a ledger entry, on the embedded PostgreSQL
 * with fsync on. Both take the team's lock, read and change a row, and queue a job. The entry adds
 * its signature, its text, and the checkpoint that is signed and flushed outside the database.
 */
final class ActBench {
  private static final int ROUNDS = 9;
  private static final int ACTS_A_ROUND = 400;
  private static final int WARM_UP_ROUNDS = 3;
  private static final String SUMMARY = "Paged the order list, and added a test. ".repeat(5);

  private final Database database;
  private final Ledger ledger;
  private final TeamId team = new TeamId(UUID.randomUUID(), UUID.randomUUID());

  private ActBench(Database database, Home home) {
    this.database = database;
    this.ledger =
        new Ledger(
            new TeamKeys(new WrappingKeys(home), new KeySources(home)), home, Clock.systemUTC());
  }

  public static void main(String[] arguments) throws IOException {
    System.out.println(Json.write(measure()));
  }

  static List<Bench.Row> measure() throws IOException {
    Home home = new Home(Files.createTempDirectory("countersign bench "));
    EmbeddedPostgres postgres = EmbeddedPostgres.start(home);
    try (Database database = new Database(home)) {
      ActBench bench = new ActBench(database, home);
      bench.createTeam();
      return List.of(
          realAct(),
          Bench.Row.of(
              "a bare transaction's time with an entry, one writer", bench.slowdown(1), 2, "x"),
          Bench.Row.of(
              "a bare transaction's time with an entry, four writers", bench.slowdown(4), 2, "x"));
    } finally {
      postgres.stop();
      Folders.delete(home.root());
    }
  }

  /** In a JVM of its own, since it needs the services' own tests. */
  private static Bench.Row realAct() throws IOException {
    Path built = Installation.CHECKOUT.resolve("server/app/target");
    String classes = "test-classes:classes:" + Files.readString(built.resolve("classpath")).strip();
    String java = Path.of(System.getProperty("java.home"), "bin/java").toString();
    JsonNode rates =
        Ran.program(
                built,
                Map.of(),
                List.of(
                    java,
                    "-XX:+UseSerialGC",
                    "-XX:TieredStopAtLevel=1",
                    "-cp",
                    classes,
                    "org.countersign.app.task.StepBench"))
            .exits(0)
            .json();
    double without = rates.path("without").asDouble();
    double with = rates.path("with").asDouble();
    System.err.printf(
        Locale.ROOT, "Real acts a second: %.0f without their entry, %.0f with%n", without, with);
    return Bench.Row.of("a real act's time with its entry", without / with, 2, "x");
  }

  private void createTeam() {
    database.run(
        team.organisation(),
        tx -> {
          assertThat(
                  tx.<String>one(
                      "select current_setting('fsync') || current_setting('synchronous_commit')",
                      row -> row.getString(1)))
              .isEqualTo("onon");
          tx.update("insert into organisation (name, created_at) values ('bench', now())");
          tx.update(
              "insert into team (id, name, definition, policy, tasks_submitted, created_at) values (?, 'bench', '', '{}', 0, now())",
              team.team());
          ledger.create(tx, team, "server");
        });
  }

  /** The two kinds take turns, so that a slow moment of the disk meets both. */
  private double slowdown(int writers) {
    double[] bare = new double[ROUNDS];
    double[] recorded = new double[ROUNDS];
    for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
      bare[Math.max(0, round)] = rate(writers, false);
      recorded[Math.max(0, round)] = rate(writers, true);
    }
    System.err.printf(
        Locale.ROOT,
        "Acts a second with %d at a time: %.0f without an entry, %.0f with%n",
        writers,
        median(bare),
        median(recorded));
    return median(bare) / median(recorded);
  }

  private double rate(int writers, boolean recorded) {
    long start = System.nanoTime();
    try (ExecutorService pool = Executors.newFixedThreadPool(writers)) {
      IntStream.range(0, ACTS_A_ROUND)
          .mapToObj(_ ->
              CompletableFuture.runAsync(
                  () -> database.run(team.organisation(), tx -> act(tx, recorded)), pool))
          .toList()
          .forEach(CompletableFuture::join);
    }
    return ACTS_A_ROUND * 1e9 / (System.nanoTime() - start);
  }

  private void act(Tx tx, boolean recorded) {
    LockedLedger locked = recorded ? ledger.lock(tx, team) : null;
    if (locked == null) {
      tx.one("select from ledger_head where team_id = ? for no key update", _ -> true, team.team());
    }
    int step =
        tx.one("select tasks_submitted from team where id = ?", row -> row.getInt(1), team.team());
    tx.update(
        "update team set tasks_submitted = ?, definition = ? where id = ?",
        step + 1,
        SUMMARY,
        team.team());
    tx.update(
        "insert into directory.run_job (task_name, task_instance, execution_time, picked, version) values ('task', ?, now(), false, 1)",
        team.team() + "/" + step);
    if (locked != null) {
      locked.append(
          Chains.task("T-" + step / 20),
          "work-done",
          "bot:coder",
          Map.of("commit", "a".repeat(40), "base", "b".repeat(40), "bot", "coder"),
          Map.of("summary", SUMMARY));
    }
  }

  private static double median(double[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }
}
