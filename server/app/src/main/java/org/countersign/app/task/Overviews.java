package org.countersign.app.task;

import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.countersign.app.Service;
import org.countersign.app.authority.Inbox;
import org.countersign.app.budget.Spending;
import org.countersign.app.people.Caller;
import org.countersign.app.records.Reads;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.Refusal;
import org.countersign.core.budget.SpendReport;
import org.countersign.core.records.Read.What;
import org.countersign.core.task.Overview;
import org.countersign.core.task.TaskFilter;
import org.countersign.core.task.TaskLine;
import org.countersign.core.task.TaskState;

/** Puts a person's overview together. */
@Service
public final class Overviews {
  private static final int LISTED = 10;
  private static final Duration LATELY = Duration.ofDays(7);
  private static final TaskFilter MOVING =
      TaskFilter.ALL.in(Set.of(TaskState.QUEUED, TaskState.RUNNING));

  private final Database database;
  private final Inbox inbox;
  private final Spending spending;
  private final Clock clock;

  @Inject
  Overviews(Database database, Inbox inbox, Spending spending, Clock clock) {
    this.database = database;
    this.inbox = inbox;
    this.spending = spending;
    this.clock = clock;
  }

  public Overview of(Caller caller) {
    Inbox.Waiting waiting = inbox.of(caller);
    List<TaskLine> running = new ArrayList<>();
    List<Overview.Team> teams = new ArrayList<>();
    List<Overview.Refused> refused = new ArrayList<>();
    Instant now = clock.instant();
    LocalDate today = LocalDate.ofInstant(now, ZoneOffset.UTC);
    return database.call(
        caller.organisation(),
        tx -> {
          for (TeamId team : Access.readable(tx, caller)) {
            Reads.note(tx, caller, What.TASK_LIST, team, "");
            String name = Access.row(tx, team).name();
            running.addAll(
                TaskSearch.lines(
                    tx, team, name, TaskSearch.rows(tx, team, caller, MOVING, null, LISTED)));
            refused.addAll(new Refusals(tx, team, name, now.minus(LATELY), LISTED).all());
            teams.add(
                new Overview.Team(
                    name,
                    moving(tx, team),
                    Spending.since(tx, team, today),
                    Spending.since(tx, team, today.withDayOfMonth(1)),
                    warnings(tx, team)));
          }
          return new Overview(
              waiting.items(),
              waiting.problems(),
              newest(running, TaskLine::updatedAt),
              teams,
              newest(refused, Overview.Refused::time));
        });
  }

  private List<SpendReport.Standing> warnings(Tx tx, TeamId team) {
    try {
      return spending.warnings(tx, team);
    } catch (Refusal namedByTheInbox) {
      return List.of();
    }
  }

  private static int moving(Tx tx, TeamId team) {
    return tx.one(
        "select count(*) from task where team_id = ? and state in ('QUEUED', 'RUNNING')",
        row -> row.getInt(1),
        team.team());
  }

  private static <T> List<T> newest(List<T> all, Function<T, Instant> time) {
    return all.stream().sorted(Comparator.comparing(time).reversed()).limit(LISTED).toList();
  }
}
