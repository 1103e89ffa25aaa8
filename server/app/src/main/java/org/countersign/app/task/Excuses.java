package org.countersign.app.task;

import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import org.countersign.app.Service;
import org.countersign.app.authority.Decided;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.jobs.Lease;
import org.countersign.app.store.Database;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Check;
import org.countersign.core.authority.Request;
import org.countersign.core.authority.Spent;
import org.countersign.core.authority.Standing;
import org.countersign.core.authority.Subject;
import org.countersign.core.authority.Terms;
import org.countersign.core.authority.Waived;
import org.countersign.core.brief.PathRules;
import org.countersign.core.flow.Event;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.Unmet;

/** Spends waivers on a task's refusals, and lets it go on. */
@Service
final class Excuses {
  private final Database database;
  private final Decisions decisions;
  private final Transitions transitions;

  @Inject
  Excuses(Database database, Decisions decisions, Transitions transitions) {
    this.database = database;
    this.decisions = decisions;
    this.transitions = transitions;
  }

  void onDecision(@Observes Decided decided) {
    if (decided.approved() && decided.request().terms() instanceof Terms.Waiver) {
      LockedTeam team = decided.team();
      Task.inStates(team.tx(), team.id(), EnumSet.of(TaskState.BLOCKED, TaskState.QUESTION))
          .forEach(task -> goOn(team, task));
    }
  }

  /** If the task has stopped at a refusal that a waiver in force lifts, it goes on. */
  void goOn(LockedTeam team, Task task) {
    Unmet unmet = task.row().progress().waivable().orElse(null);
    if (unmet == null) {
      return;
    }
    // The gate runs again and spends its own.
    Optional<Request> waiver =
        unmet.check() == Check.REVIEW ? spend(team, task, unmet) : find(team, task, unmet);
    waiver.ifPresent(found ->
        transitions.apply(
            team,
            task,
            Authority.SERVER,
            new Event.Excused(
                new Waived(unmet.check(), found.id()), ((Terms.Waiver) found.terms()).paths())));
  }

  /** For a job that holds this lease. Returns the id of the waiver that lifts the refusal. */
  Optional<String> excuse(Lease lease, Task task, Unmet unmet) {
    return database.call(
        task.team().organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, task.team());
          lease.require(tx);
          return spend(team, task, unmet).map(Request::id);
        });
  }

  private static Optional<Request> spend(LockedTeam team, Task task, Unmet unmet) {
    Optional<Request> waiver = find(team, task, unmet);
    waiver
        .filter(found -> !isSpentOn(found, task, unmet))
        .ifPresent(found -> team.record(Authority.SERVER, use(found, task, unmet)));
    return waiver;
  }

  /** One that this commit has used already, or else the oldest that would get leave. */
  private static Optional<Request> find(LockedTeam team, Task task, Unmet unmet) {
    Standing standing = team.standing();
    List<Request> waivers =
        standing.requests().stream()
            .filter(request -> request.terms() instanceof Terms.Waiver)
            .toList();
    return waivers.stream()
        .filter(waiver -> isSpentOn(waiver, task, unmet))
        .findFirst()
        .or(() ->
            waivers.stream()
                .filter(waiver ->
                    team.decisions()
                        .decide(standing, Authority.SERVER, use(waiver, task, unmet))
                        .isEmpty())
                .findFirst());
  }

  private static boolean isSpentOn(Request waiver, Task task, Unmet unmet) {
    return !waiver.isRevoked()
        && Spent.onCheck(waiver, unmet.check(), task.row().name(), unmet.commit())
        && PathRules.of(((Terms.Waiver) waiver.terms()).paths()).outside(unmet.paths()).isEmpty();
  }

  private static Act.UseWaiver use(Request waiver, Task task, Unmet unmet) {
    return new Act.UseWaiver(
        waiver.id(),
        unmet.check(),
        new Subject(task.row().name(), task.row().repository(), List.of()),
        unmet.commit(),
        unmet.paths());
  }
}
