package org.countersign.console.task;

import org.countersign.app.authority.Clearances;
import org.countersign.app.people.Caller;
import org.countersign.app.task.Accesses;
import org.countersign.app.task.Steering;
import org.countersign.app.task.TaskApprovals;
import org.countersign.app.task.Waivers;
import org.countersign.core.CommitId;
import org.countersign.core.request.AccessForm;
import org.countersign.core.request.ClearanceForm;
import org.countersign.core.request.WaiverForm;
import org.jspecify.annotations.Nullable;

/**
 * The services, bound to one person and one task.
 *
 * @param afterAct brings the page up to date
 */
record TaskDesk(Caller caller, String team, String id, Acts acts, Runnable afterAct) {
  /** The services that act on a task. */
  record Acts(
      Steering steering,
      TaskApprovals approvals,
      Waivers waivers,
      Clearances clearances,
      Accesses accesses) {}

  void approve(CommitId commit, String signature, @Nullable String overrule) {
    acts.approvals().approve(caller, team, id, commit.hex(), signature, overrule);
    afterAct.run();
  }

  void requestChanges(String message, @Nullable String falseAlarm) {
    acts.steering().requestChanges(caller, team, id, message, falseAlarm);
    afterAct.run();
  }

  void answer(String text, @Nullable String falseAlarm) {
    acts.steering().answer(caller, team, id, text, falseAlarm);
    afterAct.run();
  }

  void cancel() {
    acts.steering().cancel(caller, team, id);
    afterAct.run();
  }

  void retryWithRoundsLeft() {
    acts.steering().retry(caller, team, id, true);
  }

  void retry() {
    acts.steering().retry(caller, team, id);
    afterAct.run();
  }

  void requestWaiver(WaiverForm form) {
    acts.waivers().request(caller, team, form);
    afterAct.run();
  }

  void requestAccess(AccessForm form) {
    acts.accesses().request(caller, team, form);
    afterAct.run();
  }

  void requestClearance(ClearanceForm form) {
    acts.clearances().request(caller, team, form);
    afterAct.run();
  }

  /** The command line's form of an act on this task. */
  String command(String verb) {
    return "countersign task %s %s --team %s".formatted(verb, id, team);
  }
}
