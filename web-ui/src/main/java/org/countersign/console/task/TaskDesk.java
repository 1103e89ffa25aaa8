package org.countersign.console.task;

import org.countersign.app.people.Caller;
import org.countersign.app.task.Steering;
import org.countersign.app.task.TaskApprovals;
import org.countersign.core.CommitId;

/**
 * The services, bound to one person and one task.
 *
 * @param afterAct brings the page up to date
 */
record TaskDesk(
    Caller caller,
    String team,
    String id,
    Steering steering,
    TaskApprovals approvals,
    Runnable afterAct) {
  void approve(CommitId commit) {
    approvals.approve(caller, team, id, commit.hex(), null);
    afterAct.run();
  }

  void requestChanges(String message) {
    steering.requestChanges(caller, team, id, message);
    afterAct.run();
  }

  void answer(String text) {
    steering.answer(caller, team, id, text);
    afterAct.run();
  }

  void cancel() {
    steering.cancel(caller, team, id);
    afterAct.run();
  }

  void retry() {
    steering.retry(caller, team, id);
    afterAct.run();
  }

  /** The command line's form of an act on this task. */
  String command(String verb) {
    return "countersign task %s %s --team %s".formatted(verb, id, team);
  }
}
