package org.countersign.app.task;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Json;
import org.countersign.core.task.Overview.Refused;
import org.countersign.core.task.RunView;
import org.countersign.core.task.TaskState;

/** What a team's bots were refused since a moment, and at most so many of each kind. */
record Refusals(Tx tx, TeamId team, String name, Instant since, int most) {
  /** Its last condition is that of the index {@code run_refused}. */
  private static final String RUNS =
      """
      select task.number, run.status, run.detail, run.hosts, run.started_at
      from run join task on task.id = run.owner_id
      where run.team_id = ? and run.started_at >= ?
        and (run.status = 'LIMITED' or run.hosts like '%"allowed":false%')
      order by run.started_at desc limit ?
      """;

  /** Of refusals that repeat in a task, the newest. */
  List<Refused> all() {
    Set<List<String>> seen = new HashSet<>();
    return Stream.concat(ofRuns(), ofGates())
        .filter(refused -> seen.add(List.of(refused.task(), refused.reason())))
        .toList();
  }

  private Stream<Refused> ofRuns() {
    return tx
        .list(
            RUNS,
            row -> {
              String task = TaskRow.PREFIX + row.getInt(1);
              Instant time = row.getTimestamp(5).toInstant();
              List<Refused> refused = new ArrayList<>();
              if (row.getString(2).equals(RunView.Status.LIMITED.name())) {
                refused.add(new Refused(Refused.Kind.LIMIT, name, task, row.getString(3), time));
              }
              Stream.of(Json.read(row.getString(4), RunView.Host[].class))
                  .filter(host -> !host.allowed())
                  .limit(3)
                  .forEach(host ->
                      refused.add(
                          new Refused(Refused.Kind.GATEWAY, name, task, host.refusal(), time)));
              return refused;
            },
            team.team(),
            since,
            most)
        .stream()
        .flatMap(List::stream);
  }

  private Stream<Refused> ofGates() {
    return tx
        .em()
        .createQuery(
            "from TaskRow where teamId = :team and state in :states and updatedAt >= :since order by number desc",
            TaskRow.class)
        .setParameter("team", team.team())
        .setParameter("states", Set.of(TaskState.BLOCKED, TaskState.LIMITED))
        .setParameter("since", since)
        .setMaxResults(most)
        .getResultList()
        .stream()
        .flatMap(row ->
            Stream.ofNullable(row.progress().gate())
                .filter(gate -> !gate.green())
                .map(gate ->
                    new Refused(
                        Refused.Kind.GATE,
                        name,
                        row.name(),
                        gate.findings().stream().findFirst().orElse(row.progress().reason()),
                        row.updatedAt())));
  }
}
