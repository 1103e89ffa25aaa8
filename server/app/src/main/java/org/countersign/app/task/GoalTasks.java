package org.countersign.app.task;

import jakarta.inject.Inject;
import org.countersign.app.Service;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.people.Caller;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.flow.Progress;
import org.countersign.core.goal.GoalTask;
import org.countersign.core.task.Delivery;
import org.countersign.core.task.TaskAction;

/** What a goal needs of its tasks. */
@Service
public final class GoalTasks {
  private final Steering steering;

  @Inject
  GoalTasks(Steering steering) {
    this.steering = steering;
  }

  public GoalTask get(Tx tx, TeamId team, String id) {
    Task task = Task.find(tx, team, id);
    TaskRow row = task.row();
    Progress progress = row.progress();
    boolean done = Waits.isDone(tx, task);
    Delivery delivery = progress.delivery();
    return new GoalTask(
        row.name(),
        row.objective(),
        progress.state(),
        Waits.reasonOf(tx, team, row),
        done,
        !done ? null : delivery == null ? progress.summary() : delivery.commit().hex(),
        row.choices().dataIn(task.repository(tx)),
        row.updatedAt());
  }

  /** For a caller who may steer its goal. It leaves one that cannot be cancelled any more. */
  public void cancel(LockedTeam team, Caller caller, String id) {
    Task task = Task.find(team.tx(), team.id(), id);
    if (task.interpreter().actions(task.row().progress()).contains(TaskAction.CANCEL)) {
      steering.cancel(team, caller, task);
    }
  }
}
