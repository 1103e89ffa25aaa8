package org.countersign.app.task;

import jakarta.inject.Inject;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.decision.DecisionRecord;
import org.countersign.app.jobs.Lease;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Scope;
import org.countersign.app.run.RunRecords;
import org.countersign.app.scan.TextScans;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Frozen;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Subject;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.flow.Event;
import org.countersign.core.task.RunView;
import org.countersign.core.task.TaskView;
import org.countersign.core.team.ForgeSpec;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.text.Words;
import org.jspecify.annotations.Nullable;

/** What a lead does to a task, and a member to their own. */
@Service
public final class Steering {
  private final Database database;
  private final Decisions decisions;
  private final Transitions transitions;
  private final RunRecords runs;
  private final HaltedTasks halts;
  private final Reaches reaches;
  private final TaskViews views;
  private final TextScans scans;

  @Inject
  Steering(
      Database database,
      Decisions decisions,
      Transitions transitions,
      RunRecords runs,
      HaltedTasks halts,
      Reaches reaches,
      TaskViews views,
      TextScans scans) {
    this.database = database;
    this.decisions = decisions;
    this.transitions = transitions;
    this.runs = runs;
    this.halts = halts;
    this.reaches = reaches;
    this.views = views;
    this.scans = scans;
  }

  public TaskView requestChanges(Caller caller, String team, String id, String message) {
    return requestChanges(caller, team, id, message, null);
  }

  /** {@code falseAlarm} is an approver's reason to exempt what the scanner finds in the text. */
  public TaskView requestChanges(
      Caller caller, String team, String id, String message, @Nullable String falseAlarm) {
    return instruct(
        caller, team, id, words(message, "message"), falseAlarm, Event.ChangesRequested::new);
  }

  public TaskView answer(Caller caller, String team, String id, String text) {
    return answer(caller, team, id, text, null);
  }

  public TaskView answer(
      Caller caller, String team, String id, String text, @Nullable String falseAlarm) {
    return instruct(caller, team, id, words(text, "answer"), falseAlarm, Event.Answered::new);
  }

  private TaskView instruct(
      Caller caller,
      String teamName,
      String id,
      String text,
      @Nullable String falseAlarm,
      Function<String, Event.Act> event) {
    TextScans.Scanned scanned = scans.scan(caller, teamName, "message", text);
    return direct(
        caller,
        teamName,
        id,
        (team, task) -> {
          List<String> flags = scanned.admit(team, caller, falseAlarm);
          if (!flags.isEmpty()) {
            transitions.apply(team, task, Authority.SERVER, new Event.Flagged(flags));
          }
          Event.Act act = event.apply(text);
          if (act instanceof Event.Answered && !caller.may(Scope.APPROVE)) {
            // Such a token may answer any question, but its words are no person's decision.
            new DecisionRecord(team).withdrawOpen(task.row().name(), caller.actor());
          }
          return act;
        });
  }

  /** It sets nothing going, so that no halt stands in its way. */
  public TaskView cancel(Caller caller, String teamName, String id) {
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          Task task = Task.find(tx, team.id(), id);
          team.require(
              caller.actor(), new Act.Hold(isOwn(task, caller) ? TeamRole.MEMBER : TeamRole.LEAD));
          return cancel(team, caller, task);
        });
  }

  TaskView cancel(LockedTeam team, Caller caller, Task task) {
    Alarms.endOnCancel(team, caller, task);
    return apply(team, task, caller, new Event.Cancelled());
  }

  /** Goes on under the team's policy of today, since a change to that is the usual remedy. */
  public TaskView retry(Caller caller, String team, String id) {
    return retry(caller, team, id, false);
  }

  /** With {@code keepRounds}, the rounds that it has used still count. */
  public TaskView retry(Caller caller, String team, String id, boolean keepRounds) {
    return direct(
        caller, team, id, (locked, task) -> retryUnderCurrentPolicy(locked.tx(), task, keepRounds));
  }

  private Event.Act retryUnderCurrentPolicy(Tx tx, Task task, boolean keepRounds) {
    task.row().requireUnerased();
    String old = task.row().frozen().policy();
    TeamSpec policy = reaches.policy(tx, task.team(), task.reach().orElse(null));
    RepositorySpec now = policy.repository(task.row().repository());
    if (task.row().progress().authorised() != null && !sameTarget(now, task.repository(tx))) {
      // An authorised merge is settled with the remote for which it was authorised.
      return new Event.Retried(old, false, keepRounds);
    }
    String digest = Frozen.keep(tx, task.team(), policy);
    task.row().adoptPolicy(digest);
    return new Event.Retried(digest, !digest.equals(old), keepRounds);
  }

  private static boolean sameTarget(RepositorySpec one, RepositorySpec other) {
    return one.url().equals(other.url())
        && Objects.equals(one.branch(), other.branch())
        && one.deliver() == other.deliver()
        && Optional.ofNullable(one.forge())
            .map(ForgeSpec::place)
            .equals(Optional.ofNullable(other.forge()).map(ForgeSpec::place));
  }

  private TaskView direct(
      Caller caller, String teamName, String id, BiFunction<LockedTeam, Task, Event.Act> event) {
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          Task task = Task.find(tx, team.id(), id);
          halts.requireNone(team, task);
          Subject subject = halts.subject(team, task);
          team.require(
              caller.actor(),
              isOwn(task, caller) ? new Act.Submit(subject) : new Act.Direct(subject));
          return apply(team, task, caller, event.apply(team, task));
        });
  }

  private static boolean isOwn(Task task, Caller caller) {
    return task.row().submittedBy().equals(caller.person());
  }

  private TaskView apply(LockedTeam team, Task task, Caller caller, Event.Act event) {
    TaskRow row = task.row();
    transitions.apply(team, task, caller.actor(), event);
    // Whatever job was at work was so for the state before.
    Lease.cut(team.tx(), row.id());
    runs.giveUp(team.tx(), team.ledger(), row.chain(), row.id(), RunView.Status.CANCELLED);
    return views.of(team.tx(), task);
  }

  private static String words(String typed, String what) {
    return Words.required(typed, what, 20_000, "Say briefly what the worker should do.");
  }
}
