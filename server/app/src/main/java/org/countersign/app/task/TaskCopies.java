package org.countersign.app.task;

import jakarta.inject.Inject;
import org.countersign.app.Service;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.decision.DecisionRecord;
import org.countersign.app.file.Attachments;
import org.countersign.app.run.RunLog;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Subject;
import org.countersign.core.task.TaskState;

/** What the tables hold of a task's texts, beside the ledger. */
@Service
public final class TaskCopies {
  private final HaltedTasks halts;

  @Inject
  TaskCopies(HaltedTasks halts) {
    this.halts = halts;
  }

  /** Refuses while the task may still need its texts. */
  public Subject requireEnded(LockedTeam team, String id) {
    Task task = Task.find(team.tx(), team.id(), id);
    TaskState state = task.row().progress().state();
    if (state != TaskState.MERGED && state != TaskState.CANCELLED) {
      throw Refusal.refused(
          "task-open",
          "%s is %s, and still needs its texts.".formatted(task.row().name(), state.word()),
          "Cancel it, or wait until it is merged.");
    }
    return halts.subject(team, task);
  }

  public boolean remain(LockedTeam team, String id) {
    return !Task.find(team.tx(), team.id(), id).row().isErased();
  }

  /** Logs, findings and commit messages can quote any text, so they go whichever one is erased. */
  public void erase(LockedTeam team, String id, boolean withBrief) {
    TaskRow row = Task.find(team.tx(), team.id(), id).row();
    row.erase(withBrief);
    new DecisionRecord(team).erase(row.name());
    Receipts.erase(team.tx(), team.id(), row, withBrief);
    RunLog.erase(team.tx(), row.id());
    StoredCommits.pruneAll(team.tx(), row.id());
    Attachments.forget(team.tx(), row.id());
  }
}
