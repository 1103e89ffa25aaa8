package org.countersign.app.task;

import jakarta.inject.Inject;
import java.util.List;
import java.util.Objects;
import org.countersign.app.Service;
import org.countersign.app.guard.CallViews;
import org.countersign.app.jobs.RunQueue;
import org.countersign.app.people.People;
import org.countersign.app.run.RunRecords;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.flow.Progress;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.countersign.core.task.Unmet;

/** A stored task, as people and scripts see it. */
@Service
final class TaskViews {
  private final RunQueue queue;
  private final CallViews calls;

  @Inject
  TaskViews(CallViews calls, RunQueue queue) {
    this.queue = queue;
    this.calls = calls;
  }

  TaskView of(Tx tx, Task task) {
    TaskRow row = task.row();
    Progress progress = row.progress();
    return new TaskView(
        row.name(),
        Access.row(tx, task.team()).name(),
        row.repository(),
        row.objective(),
        Objects.requireNonNullElse(row.choices().teamClass(), row.briefClass().word()),
        row.brief(),
        progress.state(),
        progress.step(),
        task.interpreter().view(progress),
        progress.reason(),
        progress.state().isMoving()
            ? Waits.reason(tx, task.team(), row).or(() -> queue.waiting(tx, row.id())).orElse(null)
            : null,
        progress.base(),
        progress.head(),
        progress.summary(),
        progress.state() == TaskState.QUESTION ? progress.reason() : null,
        progress.flags(),
        progress.gate(),
        progress.reviews(),
        task.treatment().reviews(),
        progress.security(),
        task.repository(tx).deliver(),
        progress.delivery(),
        new PullRequestRow(tx, task.team(), row.number()).mirror().map(Mirror::opened).orElse(null),
        progress
            .waivable()
            .map(unmet -> new Unmet(unmet.check(), unmet.commit(), unmet.globs()))
            .orElse(null),
        progress.waivers(),
        task.reach().map(Reach::grant).orElse(null),
        row.handed().orElse(null),
        progress.awaitedRequest(),
        RunRecords.of(tx, row.id()),
        calls.ofTask(tx, task.team(), row.id()),
        row.isErased() ? List.of() : task.interpreter().actions(progress),
        People.find(tx, row.submittedBy()).name(),
        row.createdAt(),
        row.updatedAt());
  }
}
