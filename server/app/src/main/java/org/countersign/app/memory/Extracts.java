package org.countersign.app.memory;

import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.countersign.app.store.Tx;
import org.countersign.core.memory.Audience;
import org.countersign.core.memory.Extract;
import org.countersign.core.memory.Item;

/** Chooses what a run is given of its team's memory. */
public final class Extracts {
  private Extracts() {}

  /**
   * One step of a task. Several may share a turn.
   *
   * @param turn which of the task's jobs it is
   */
  public record Occasion(UUID task, int turn, String step) {}

  /** A step that starts again gets the same items, or else its pod could not be adopted. */
  public static Extract of(Index index, Occasion occasion, Item task, Audience audience) {
    Tx tx = index.tx();
    Optional<List<String>> earlier =
        tx.first(
            "select ids from memory_given where task_id = ? and turn = ? and step = ?",
            row -> List.of((String[]) row.getArray(1).getArray()),
            occasion.task(),
            occasion.turn(),
            occasion.step());
    if (earlier.isPresent()) {
      return Extract.of(index.named(earlier.get()).stream().filter(audience::admits).toList());
    }
    Extract extract = Extract.of(new Graph(index).bearingOn(task, audience));
    tx.update(
        "insert into memory_given (team_id, task_id, turn, step, ids) values (?, ?, ?, ?, ?) on conflict do nothing",
        index.team().team(),
        occasion.task(),
        occasion.turn(),
        occasion.step(),
        extract.ids().toArray(String[]::new));
    return extract;
  }

  /** The ids of all that a task's bots were given. */
  static List<String> givenTo(Index index, String task) {
    return index
        .tx()
        .list(
            """
            select ids from memory_given
            where task_id = (select id from task where team_id = ? and number = ?) order by turn, step
            """,
            row -> List.of((String[]) row.getArray(1).getArray()),
            index.team().team(),
            Integer.parseInt(task.substring(2)))
        .stream()
        .flatMap(List::stream)
        .distinct()
        .toList();
  }
}
