package org.countersign.app.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.store.Tx;
import org.countersign.core.Json;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Subject;
import org.countersign.core.flow.Command;
import org.countersign.core.flow.Event;
import org.countersign.core.flow.Progress;
import org.countersign.core.flow.Transition;
import org.countersign.runner.Folders;

/**
 * For {@code ./countersign bench}: a person sends a task back, through the server's own code, with
 * and without the entry of that act. Prints both rates, in acts a second.
 */
public final class StepBench {
  private static final int ROUNDS = 9;
  private static final int WARM_UP_ROUNDS = 3;
  private static final int ACTS_A_ROUND = 200;

  private final TestTeam team;
  private final String id;
  private final Progress ready;

  private StepBench(Path folder) {
    team = new TestTeam(folder);
    team.apply();
    id = team.drain(team.submit(TestTeam.BRIEF)).id();
    ready =
        TestDatabase.database()
            .call(
                team.first.organisation(),
                tx -> Task.find(tx, team.first, team.name, id).row().progress());
  }

  public static void main(String[] arguments) throws IOException {
    Path folder = Files.createTempDirectory("countersign bench ");
    try {
      StepBench bench = new StepBench(folder);
      double[] bare = new double[ROUNDS];
      double[] recorded = new double[ROUNDS];
      for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
        bare[Math.max(0, round)] = bench.rate(false);
        recorded[Math.max(0, round)] = bench.rate(true);
      }
      assertThat(bench.team.kinds(bench.id))
          .filteredOn("changes-requested"::equals)
          .hasSize((WARM_UP_ROUNDS + ROUNDS) * ACTS_A_ROUND);
      System.out.println(Json.write(Map.of("without", median(bare), "with", median(recorded))));
    } finally {
      Folders.delete(folder);
    }
    System.exit(0);
  }

  private double rate(boolean recorded) {
    long start = System.nanoTime();
    for (int i = 0; i < ACTS_A_ROUND; i++) {
      TestDatabase.database().run(team.first.organisation(), tx -> act(tx, recorded));
    }
    return ACTS_A_ROUND * 1e9 / (System.nanoTime() - start);
  }

  private void act(Tx tx, boolean recorded) {
    LockedTeam locked = get(Decisions.class).lock(tx, team.first, team.name);
    Task task = Task.find(tx, locked.id(), id);
    locked.require(team.first.actor(), new Act.Direct(new Subject(id, "app", List.of("coder"))));
    Transition next =
        task.interpreter()
            .next(ready, new Event.ChangesRequested("Page the order list too. ".repeat(8)));
    List<Command> commands =
        next.commands().stream()
            .filter(command -> recorded || !(command instanceof Command.Append))
            .toList();
    get(Transitions.class)
        .store(locked, task, team.first.actor(), new Transition(next.progress(), commands));
  }

  private static double median(double[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }
}
