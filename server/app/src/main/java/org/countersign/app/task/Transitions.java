package org.countersign.app.task;

import jakarta.inject.Inject;
import jakarta.inject.Provider;
import java.time.Clock;
import java.util.Set;
import org.countersign.app.Service;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.decision.DecisionRecord;
import org.countersign.app.guard.CallRecords;
import org.countersign.app.jobs.Job;
import org.countersign.app.jobs.Jobs;
import org.countersign.app.jobs.RunQueue;
import org.countersign.app.sandbox.TeamSandboxes;
import org.countersign.app.store.Tx;
import org.countersign.core.flow.Activity;
import org.countersign.core.flow.Command;
import org.countersign.core.flow.Event;
import org.countersign.core.flow.Progress;
import org.countersign.core.flow.Transition;
import org.countersign.core.task.TaskState;

/** Writes a change of state, its ledger entries and the job that follows, in one transaction. */
@Service
final class Transitions {
  private final Jobs jobs;
  private final MergeAuthority mergeAuthority;
  private final TeamSandboxes sandboxes;
  private final Clock clock;
  private final RunQueue queue;
  private final Waits waits;
  private final NotePushes notes;
  // Looked up late, since it makes transitions itself.
  private final Provider<PullRequests> pullRequests;

  @Inject
  Transitions(
      Jobs jobs,
      MergeAuthority mergeAuthority,
      TeamSandboxes sandboxes,
      Clock clock,
      Waits waits,
      NotePushes notes,
      Provider<PullRequests> pullRequests,
      RunQueue queue) {
    this.notes = notes;
    this.pullRequests = pullRequests;
    this.waits = waits;
    this.sandboxes = sandboxes;
    this.jobs = jobs;
    this.mergeAuthority = mergeAuthority;
    this.clock = clock;
    this.queue = queue;
  }

  void apply(LockedTeam team, Task task, String actor, Event event) {
    store(team, task, actor, task.interpreter().next(task.row().progress(), event));
  }

  void store(LockedTeam team, Task task, String actor, Transition transition) {
    Tx tx = team.tx();
    TaskRow row = task.row();
    boolean awaited = row.activity() != null;
    Progress before = row.progress();
    int turn = row.turn();
    row.advance(transition.progress(), clock.instant());
    Receipts.follow(tx, task, before);
    if (awaited
        && (row.activity() == null
            || transition.commands().stream().anyMatch(Transitions::starts))) {
      queue.withdraw(tx, row.id());
    }
    for (Command command : transition.commands()) {
      switch (command) {
        case Command.Append entry -> {
          team.ledger().append(row.chain(), entry.kind(), actor, entry.data(), entry.texts());
          new DecisionRecord(team).follow(row.name(), actor, entry);
        }
        case Command.AppendAs(var bot, var entry) ->
            team.ledger()
                .append(row.chain(), entry.kind(), "bot:" + bot, entry.data(), entry.texts());
        case Command.Authorise(var merge) -> mergeAuthority.authorise(team, task, merge);
        case Command.RaiseHalt(var reason) -> team.haltTask(actor, row.name(), reason);
        case Command.Start(var activity) ->
            jobs.queue(tx, kindOf(activity), new Job(task.team(), row.id(), row.await(activity)));
        case Command.StartAt(var activity, var due) ->
            jobs.queue(
                tx, kindOf(activity), new Job(task.team(), row.id(), row.await(activity)), due);
      }
    }
    waits.follow(tx, task, transition);
    // A merge's job brings the forge up to date itself.
    Activity next = row.turn() == turn ? null : row.activity();
    if (row.progress().head() != null && (next == null || kindOf(next) != Job.Kind.MERGE)) {
      pullRequests.get().follow(tx, task, before);
    }
    if (Set.of(TaskState.MERGED, TaskState.CANCELLED).contains(transition.progress().state())) {
      sandboxes.taskEnded(tx, task.team(), row.id());
      DangerAnswers.withdrawAllBut(team, task, null);
      CallRecords.forgetOfTask(tx, row.id());
    }
    if (transition.progress().state() == TaskState.MERGED) {
      StoredCommits.pruneAllBut(tx, row.id(), transition.progress().current());
      notes.follow(team, task);
    }
  }

  private static boolean starts(Command command) {
    return command instanceof Command.Start || command instanceof Command.StartAt;
  }

  private static Job.Kind kindOf(Activity activity) {
    return switch (activity) {
      case WORK, GATE, REVIEW, READ, SECURITY -> Job.Kind.TASK;
      case PREPARE_MERGE, PUSH -> Job.Kind.MERGE;
    };
  }
}
