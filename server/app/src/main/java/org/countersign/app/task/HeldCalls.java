package org.countersign.app.task;

import jakarta.inject.Inject;
import java.util.List;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.guard.CallRecords;
import org.countersign.app.guard.CallViews;
import org.countersign.app.people.Caller;
import org.countersign.app.records.Reads;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Standing;
import org.countersign.core.authority.Subject;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.guard.CallView;
import org.countersign.core.records.Read.What;
import org.countersign.core.request.InboxItem;

/** What a person does about a tool call that waits. */
@Service
public final class HeldCalls {
  private final Database database;
  private final Decisions decisions;
  private final HaltedTasks halts;
  private final CallRecords records;
  private final CallViews views;

  @Inject
  HeldCalls(
      Database database,
      Decisions decisions,
      HaltedTasks halts,
      CallRecords records,
      CallViews views) {
    this.database = database;
    this.decisions = decisions;
    this.halts = halts;
    this.records = records;
    this.views = views;
  }

  public CallView.CallList waiting(Caller caller, String teamName) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, teamName);
          List<CallView> calls = views.waiting(tx, team);
          calls.forEach(call -> Reads.note(tx, caller, What.TASK, team, call.task()));
          return new CallView.CallList(calls);
        });
  }

  /** The yes is for this one call. */
  public CallView allow(Caller caller, String team, String id) {
    return decide(caller, team, id, true);
  }

  public CallView deny(Caller caller, String team, String id) {
    return decide(caller, team, id, false);
  }

  private CallView decide(Caller caller, String teamName, String id, boolean allow) {
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          team.require(
              caller.actor(), allow ? new Act.AllowCall(Subject.TEAM) : new Act.DenyCall());
          Task task = Task.find(tx, team.id(), CallRecords.taskOf(tx, team.id(), id));
          if (allow) {
            team.require(caller.actor(), new Act.AllowCall(halts.subject(team, task)));
          }
          String decided = records.decide(team, task.row().chain(), id, allow, caller.actor());
          return views.ofTask(tx, team.id(), task.row().id()).stream()
              .filter(call -> call.id().equals(decided))
              .findFirst()
              .orElseThrow();
        });
  }

  /** The team's tasks with a call that this person could allow. */
  public static List<InboxItem> inbox(
      Tx tx, TeamId team, String teamName, Standing standing, String person) {
    if (!standing.roster().has(person, TeamRole.APPROVER)) {
      return List.of();
    }
    return CallViews.waitingTasks(tx, team).entrySet().stream()
        .map(waiting ->
            new InboxItem(
                InboxItem.Need.DECIDE_CALL,
                teamName,
                waiting.getKey(),
                Task.find(tx, team, waiting.getKey()).row().objective(),
                waiting.getValue()))
        .toList();
  }
}
