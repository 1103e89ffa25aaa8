package org.countersign.app.task;

import jakarta.persistence.TypedQuery;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.countersign.app.guard.CallViews;
import org.countersign.app.people.Caller;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.flow.Progress;
import org.countersign.core.task.TaskFilter;
import org.countersign.core.task.TaskLine;
import org.jspecify.annotations.Nullable;

/** Finds a team's tasks, newest first. */
final class TaskSearch {
  private TaskSearch() {}

  /** {@code after} is the id of the last task of the page before. */
  static List<TaskRow> rows(
      Tx tx, TeamId team, Caller caller, TaskFilter filter, @Nullable String after, int most) {
    Map<String, Object> values = new HashMap<>();
    StringBuilder query =
        new StringBuilder("from TaskRow where teamId = :team and number < :below");
    values.put("team", team.team());
    values.put(
        "below",
        after == null
            ? Integer.MAX_VALUE
            : Task.numberOf(after).orElseThrow(TaskSearch::badCursor));
    if (!filter.states().isEmpty()) {
      query.append(" and state in :states");
      values.put("states", filter.states());
    }
    if (!filter.repository().isEmpty()) {
      query.append(" and lower(repository) = lower(:repository)");
      values.put("repository", filter.repository());
    }
    if (filter.mine()) {
      query.append(" and submittedBy = :person");
      values.put("person", caller.person());
    }
    List<String> words = filter.words();
    for (int i = 0; i < words.size(); i++) {
      query.append(" and (number = :number%1$d or brief ilike :word%1$d escape '!')".formatted(i));
      values.put("number" + i, Task.numberOf(words.get(i)).orElse(0));
      values.put("word" + i, "%" + words.get(i).replaceAll("[!%_]", "!$0") + "%");
    }
    TypedQuery<TaskRow> found = tx.em().createQuery(query + " order by number desc", TaskRow.class);
    values.forEach(found::setParameter);
    List<TaskRow> rows = found.setMaxResults(most).getResultList();
    // They are only read, and each later statement would check them all for changes.
    rows.forEach(tx.em()::detach);
    return rows;
  }

  static List<TaskLine> lines(Tx tx, TeamId team, String teamName, List<TaskRow> rows) {
    Set<String> held =
        rows.stream().anyMatch(row -> row.activity() != null)
            ? CallViews.waitingTasks(tx, team).keySet()
            : Set.of();
    return rows.stream()
        .map(row -> line(teamName, row, Waits.reasonOf(tx, team, row), held.contains(row.name())))
        .toList();
  }

  private static TaskLine line(String team, TaskRow row, String reason, boolean callWaits) {
    Progress progress = row.progress();
    return new TaskLine(
        team,
        row.name(),
        progress.state(),
        row.objective(),
        callWaits ? "A tool call waits for a decision." : reason,
        callWaits,
        row.repository(),
        row.updatedAt());
  }

  private static Refusal badCursor() {
    return Refusal.badInput(
        "bad-request", "That is not a cursor.", "Give `after` the `next` of the page before.");
  }
}
