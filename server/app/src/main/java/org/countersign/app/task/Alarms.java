package org.countersign.app.task;

import jakarta.inject.Inject;
import java.util.Optional;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.Ids;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.authority.Requests;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Scope;
import org.countersign.app.scan.Exemptions;
import org.countersign.app.store.Database;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.flow.Event;
import org.countersign.core.flow.Progress;
import org.countersign.core.task.GateResult;
import org.countersign.core.task.ScanResult;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.jspecify.annotations.Nullable;

/** The scanner's halts, and how an approver settles one in a single step. */
@Service
public final class Alarms {
  private final Database database;
  private final Decisions decisions;
  private final Transitions transitions;
  private final HaltedTasks halts;
  private final TaskViews views;

  @Inject
  Alarms(
      Database database,
      Decisions decisions,
      Transitions transitions,
      HaltedTasks halts,
      TaskViews views) {
    this.database = database;
    this.decisions = decisions;
    this.transitions = transitions;
    this.halts = halts;
    this.views = views;
  }

  /** In the transaction that stores the gate's result, if that calls for a halt. */
  static void raise(LockedTeam team, Task task, GateResult result, HaltedTasks halts) {
    String id = result.scan() == null ? null : result.scan().halt();
    if (id != null) {
      team.record(
          Authority.SERVER,
          new Act.RaiseHalt(id, Halt.Scope.TASK, task.row().name()),
          Requests.reason(result.findings().getFirst()));
      halts.stop(team, task);
    }
  }

  /**
   * Exempts the high findings, retracts their halt, and runs the gate again.
   *
   * @param halt the one whose findings the person has read, if they name it
   */
  public TaskView dismiss(
      Caller caller, String team, String id, @Nullable String halt, @Nullable String reason) {
    return settle(
        caller,
        team,
        id,
        halt,
        reason == null || reason.isBlank() ? "It is a false alarm." : reason,
        true);
  }

  /** Retracts the halt, and has the worker take the findings out. */
  public TaskView sendBack(Caller caller, String team, String id) {
    return settle(caller, team, id, null, "The worker is to take the findings out.", false);
  }

  private TaskView settle(
      Caller caller,
      String teamName,
      String id,
      @Nullable String halt,
      String reason,
      boolean falseAlarm) {
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          Task task = Task.find(tx, team.id(), id);
          team.require(caller.actor(), new Act.Hold(TeamRole.APPROVER));
          task.row().requireUnerased();
          ScanResult scan = alarmOf(task).orElseThrow(() -> noAlarm(task));
          if (halt != null && !Ids.asTyped(halt).equals(scan.halt())) {
            throw Refusal.refused(
                "alarm-stale",
                "The scanner's halt on %s is now %s.".formatted(task.row().name(), scan.halt()),
                "Read its findings first.");
          }
          if (falseAlarm) {
            Exemptions.grant(team, caller, scan.high(), task.row().name(), reason);
          }
          retract(team, caller, task, scan, reason);
          halts.sweep(team, String.valueOf(scan.halt()));
          halts.requireNone(team, task);
          if (task.row().progress().state() != TaskState.BLOCKED) {
            throw noAlarm(task);
          }
          transitions.apply(team, task, caller.actor(), new Event.Settled(falseAlarm));
          return views.of(tx, task);
        });
  }

  /**
   * A cancelled task needs no halt: a retry meets the scanner again. Only an approver can end it.
   */
  static void endOnCancel(LockedTeam team, Caller caller, Task task) {
    if (caller.may(Scope.APPROVE)
        && team.decide(caller.actor(), new Act.Hold(TeamRole.APPROVER)).isEmpty()) {
      alarmOf(task).ifPresent(scan -> retract(team, caller, task, scan, "The task is cancelled."));
    }
  }

  private static void retract(
      LockedTeam team, Caller caller, Task task, ScanResult scan, String reason) {
    // The id comes from the task's row, which must not get an approver to end some other halt.
    team.standing().openHalts().stream()
        .filter(halt ->
            halt.id().equals(scan.halt())
                && halt.raised().actor().equals(Authority.SERVER)
                && task.row().name().equals(halt.target()))
        .forEach(halt ->
            team.record(
                caller.actor(), new Act.RetractHalt(halt.id(), false), Requests.reason(reason)));
  }

  static Optional<ScanResult> alarmOf(Task task) {
    Progress progress = task.row().progress();
    return ScanResult.alarm(progress.state(), progress.gate());
  }

  private static Refusal noAlarm(Task task) {
    return Refusal.refused(
        "no-alarm",
        "The scanner has not stopped %s.".formatted(task.row().name()),
        "See `countersign task show`.");
  }
}
