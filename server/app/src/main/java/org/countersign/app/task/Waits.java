package org.countersign.app.task;

import jakarta.inject.Inject;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.decision.DecisionRows;
import org.countersign.app.git.Clone;
import org.countersign.app.git.Tip;
import org.countersign.app.jobs.Job;
import org.countersign.app.jobs.Jobs;
import org.countersign.app.jobs.RunQueue;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.brief.Choices;
import org.countersign.core.flow.Activity;
import org.countersign.core.flow.Command;
import org.countersign.core.flow.Event;
import org.countersign.core.flow.Progress;
import org.countersign.core.flow.Transition;
import org.countersign.core.queue.Priority;
import org.countersign.core.task.Delivery;
import org.countersign.core.task.QueueWait;
import org.countersign.core.task.TaskState;
import org.countersign.core.team.RepositorySpec;

/**
 * Gives a task its turn. One that waits for others has no job until they are done, and its first
 * step is to take a base that has their work.
 */
@Service
final class Waits {
  private final Database database;
  private final Jobs jobs;
  private final RunQueue queue;

  @Inject
  Waits(Database database, Jobs jobs, RunQueue queue) {
    this.database = database;
    this.jobs = jobs;
    this.queue = queue;
  }

  /** Call it before the task is stored. Returns a remark for each id that names no task. */
  static List<String> unknown(Tx tx, TeamId team, Choices choices) {
    return choices.orderingOrPlain().depends().stream()
        .filter(id -> find(tx, team, id).isEmpty())
        .map(id -> "The team has no task %s, so this one does not wait for it.".formatted(id))
        .toList();
  }

  /** Only for earlier tasks, so that no two can wait for each other. */
  static void begin(Tx tx, Task task) {
    for (String id : task.row().choices().orderingOrPlain().depends()) {
      find(tx, task.team(), id)
          .filter(awaited -> !awaited.equals(task.row().id()))
          .ifPresent(awaited ->
              tx.update(
                  "insert into task_wait (task_id, awaited_id) values (?, ?)",
                  task.row().id(),
                  awaited));
    }
  }

  /** After each change of a task's state, once its job is queued. */
  void follow(Tx tx, Task task, Transition transition) {
    TaskRow row = task.row();
    if (transition.commands().stream().anyMatch(Waits::endsTheWait)) {
      tx.update("delete from task_wait where task_id = ?", row.id());
    }
    if (row.activity() != null) {
      place(tx, task);
    } else if (isDone(tx, task)) {
      tellWaiting(tx, task);
    }
  }

  /** Also when its decision opens or is made, which changes no state of the task. */
  void tellWaiting(Tx tx, Task task) {
    for (Task next :
        tasks(tx, task.team(), "select task_id from task_wait where awaited_id = ?", task.row())) {
      Activity activity = next.row().activity();
      // One that is running has taken its turn already, and asks again itself.
      if (activity != null && next.row().progress().state() == TaskState.QUEUED) {
        queue.withdraw(tx, next.row().id());
        if (undone(tx, awaited(tx, next)).isEmpty()) {
          jobs.queue(
              tx, Job.Kind.TASK, new Job(next.team(), next.row().id(), next.row().await(activity)));
          place(tx, next);
        }
      }
    }
  }

  private void place(Tx tx, Task task) {
    Priority priority = task.row().choices().orderingOrPlain().priority();
    if (!undone(tx, awaited(tx, task)).isEmpty()) {
      queue.withdraw(tx, task.row().id());
    } else if (priority != Priority.NORMAL) {
      queue.rank(tx, task.row().id(), priority);
    }
  }

  /** Its own reason, unless it is held up by others. */
  static String reasonOf(Tx tx, TeamId team, TaskRow row) {
    Progress progress = row.progress();
    return progress.state() == TaskState.QUEUED
        ? reason(tx, team, row).map(QueueWait::reason).orElse(progress.reason())
        : progress.reason();
  }

  static Optional<QueueWait> reason(Tx tx, TeamId team, TaskRow row) {
    List<Task> undone = undone(tx, awaited(tx, team, row));
    List<Task> cancelled =
        undone.stream()
            .filter(each -> each.row().progress().state() == TaskState.CANCELLED)
            .toList();
    return undone.isEmpty()
        ? Optional.empty()
        : Optional.of(
            QueueWait.forTasks(
                names(cancelled.isEmpty() ? undone : cancelled), !cancelled.isEmpty()));
  }

  /** Empty if the task waits for none, or has its new base already. */
  Optional<Event.Result> end(Task task, Clone git, RepositorySpec repository) {
    if (task.row().choices().orderingOrPlain().depends().isEmpty()) {
      return Optional.empty();
    }
    List<Task> awaited = database.call(task.team().organisation(), tx -> awaited(tx, task));
    if (awaited.isEmpty()) {
      return Optional.empty();
    }
    List<Task> undone = database.call(task.team().organisation(), tx -> undone(tx, awaited));
    if (!undone.isEmpty()) {
      throw Refusal.refused(
          "still-waiting",
          "What it waited for was taken up again: %s.".formatted(String.join(", ", names(undone))),
          "Retry, and it waits again.");
    }
    Tip tip = git.fetch(repository.branch());
    for (Task each : awaited) {
      Delivery delivery = each.row().progress().delivery();
      if (delivery != null
          && each.row().repository().equals(task.row().repository())
          && !git.contains(tip.commit(), delivery.commit())) {
        throw Refusal.refused(
            "awaited-commit-missing",
            "The branch %s lacks the commit %s of %s, which this task waits for."
                .formatted(tip.branch(), delivery.commit().shortId(), each.row().name()),
            "Merge that commit as it is, and retry. Or submit the brief again without Depends.");
      }
    }
    return Optional.of(new Event.WaitEnded(tip.commit()));
  }

  /** Merged, or ready with a result that is not a commit and waits for no choice. */
  static boolean isDone(Tx tx, Task task) {
    TaskState state = task.row().progress().state();
    return state == TaskState.MERGED
        || (state == TaskState.READY
            && !task.flow().publishes()
            && new DecisionRows(tx, task.team()).openOf(task.row().name()).isEmpty());
  }

  private static boolean endsTheWait(Command command) {
    return command instanceof Command.Append entry && entry.kind().equals(Event.WaitEnded.KIND);
  }

  private static List<Task> awaited(Tx tx, Task task) {
    return awaited(tx, task.team(), task.row());
  }

  private static List<Task> awaited(Tx tx, TeamId team, TaskRow row) {
    return row.choices().orderingOrPlain().depends().isEmpty()
        ? List.of()
        : tasks(tx, team, "select awaited_id from task_wait where task_id = ?", row);
  }

  private static List<Task> undone(Tx tx, List<Task> tasks) {
    return tasks.stream().filter(task -> !isDone(tx, task)).toList();
  }

  private static List<String> names(List<Task> tasks) {
    return tasks.stream().map(task -> task.row().name()).toList();
  }

  private static List<Task> tasks(Tx tx, TeamId team, String ids, TaskRow of) {
    return tx
        .list(
            "select id from task where id in (%s) order by number".formatted(ids),
            row -> row.getObject(1, UUID.class),
            of.id())
        .stream()
        .map(id -> Task.of(tx, team, tx.em().find(TaskRow.class, id)))
        .toList();
  }

  private static Optional<UUID> find(Tx tx, TeamId team, String id) {
    return tx.first(
        "select id from task where team_id = ? and number = ?",
        row -> row.getObject(1, UUID.class),
        team.team(),
        Task.numberOf(id).orElseThrow());
  }
}
