package org.countersign.app.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.LockedLedger;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.store.Tx;
import org.countersign.core.Json;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Subject;
import org.countersign.core.flow.Command;
import org.countersign.core.flow.Event;
import org.countersign.core.flow.Transition;
import org.countersign.runner.Folders;

/**
 * For {@code ./countersign bench}: prints the rates of durable transactions with and without their
 * entry, which adds its signature, its text, and the checkpoint that is flushed outside the
 * database.
 */
public final class EntryBench {
  private static final int ROUNDS = 9;
  private static final int WARM_UP_ROUNDS = 3;
  private static final int ACTS_A_ROUND = 200;
  private static final String TEXT = "Page the order list too. ".repeat(8);

  private record Rates(double without, double with) {}

  private final TestTeam team;
  private final Task ready;

  private EntryBench(Path folder) {
    team = new TestTeam(folder);
    team.apply();
    String id = team.drain(team.submit(TestTeam.BRIEF)).id();
    ready =
        TestDatabase.database()
            .call(
                team.first.organisation(),
                tx -> {
                  assertThat(
                          tx.<String>one(
                              "select current_setting('fsync') || current_setting('synchronous_commit')",
                              row -> row.getString(1)))
                      .isEqualTo("onon");
                  return Task.find(tx, team.first, team.name, id);
                });
  }

  public static void main(String[] arguments) throws IOException {
    Path folder = Files.createTempDirectory("countersign bench ");
    try {
      EntryBench bench = new EntryBench(folder);
      Map<String, Rates> rates = new LinkedHashMap<>();
      rates.put("a real act", bench.rates(1, bench::sendBack));
      assertThat(bench.team.kinds("T-1"))
          .filteredOn("changes-requested"::equals)
          .hasSize((WARM_UP_ROUNDS + ROUNDS) * ACTS_A_ROUND);
      rates.put("a real act, four writers", bench.rates(4, bench::sendBack));
      rates.put("a bare transaction", bench.rates(1, bench::bare));
      System.out.println(Json.write(rates));
    } finally {
      Folders.delete(folder);
    }
    System.exit(0);
  }

  /** The two kinds take turns, so that a slow moment of the disk meets both. */
  private Rates rates(int writers, BiConsumer<Tx, Boolean> act) {
    double[] without = new double[ROUNDS];
    double[] with = new double[ROUNDS];
    for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
      without[Math.max(0, round)] = rate(writers, tx -> act.accept(tx, false));
      with[Math.max(0, round)] = rate(writers, tx -> act.accept(tx, true));
    }
    return new Rates(median(without), median(with));
  }

  private double rate(int writers, Consumer<Tx> act) {
    long start = System.nanoTime();
    try (ExecutorService pool = Executors.newFixedThreadPool(writers)) {
      Stream.generate(() ->
              CompletableFuture.runAsync(
                  () -> TestDatabase.database().run(team.first.organisation(), act), pool))
          .limit(ACTS_A_ROUND)
          .toList()
          .forEach(CompletableFuture::join);
    }
    return ACTS_A_ROUND * 1e9 / (System.nanoTime() - start);
  }

  /** A person sends a ready task back, through the server's own code. */
  private void sendBack(Tx tx, boolean recorded) {
    LockedTeam locked = get(Decisions.class).lock(tx, team.first, team.name);
    Task task = Task.find(tx, locked.id(), "T-1");
    locked.require(team.first.actor(), new Act.Direct(new Subject("T-1", "app", List.of("coder"))));
    Transition next =
        task.interpreter().next(ready.row().progress(), new Event.ChangesRequested(TEXT));
    List<Command> commands =
        next.commands().stream()
            .filter(command -> recorded || !(command instanceof Command.Append))
            .toList();
    get(Transitions.class)
        .store(locked, task, team.first.actor(), new Transition(next.progress(), commands));
  }

  /** Less than any act does: it takes the lock, reads and changes a row, and queues a job. */
  private void bare(Tx tx, boolean recorded) {
    UUID id = ready.team().team();
    LockedLedger locked = recorded ? get(Ledger.class).lock(tx, ready.team()) : null;
    if (locked == null) {
      tx.one("select from ledger_head where team_id = ? for no key update", _ -> true, id);
    }
    int step = tx.one("select tasks_submitted from team where id = ?", row -> row.getInt(1), id);
    tx.update(
        "update team set tasks_submitted = ?, definition = ? where id = ?", step + 1, TEXT, id);
    tx.update(
        "insert into directory.run_job (task_name, task_instance, execution_time, picked, version) values ('task', ?, now(), false, 1)",
        "%s/%s/%s/%d".formatted(ready.team().organisation(), id, id, step));
    if (locked != null) {
      locked.append(
          ready.row().chain(),
          "changes-requested",
          team.first.actor(),
          Map.of(),
          Map.of("message", TEXT));
    }
  }

  private static double median(double[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }
}
