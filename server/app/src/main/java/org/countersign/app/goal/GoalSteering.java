package org.countersign.app.goal;

import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Scope;
import org.countersign.app.people.TokenLimits;
import org.countersign.app.scan.TextScans;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.app.task.GoalTasks;
import org.countersign.app.task.Submissions;
import org.countersign.app.team.Access;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Subject;
import org.countersign.core.brief.Briefs;
import org.countersign.core.goal.Charter;
import org.countersign.core.goal.GoalAction;
import org.countersign.core.goal.GoalEvent;
import org.countersign.core.goal.GoalView;
import org.countersign.core.goal.Plan;
import org.countersign.core.goal.Situation;
import org.countersign.core.imports.TeamExport;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.text.Words;
import org.jspecify.annotations.Nullable;

/**
 * What people do to goals. Each act, its entry and the tasks that it submits or cancels are one
 * transaction, so a goal needs no job of its own. In each method, {@code falseAlarm} is an
 * approver's reason to exempt what the scanner finds.
 */
@Service
public final class GoalSteering {
  private static final int MOST_OPEN = 50;

  // A goal's texts all end up in briefs, and an exemption holds for one kind of text.
  private static final String SCANNED_AS = "brief";

  private final Database database;
  private final Decisions decisions;
  private final Goals goals;
  private final GoalTasks tasks;
  private final Submissions submissions;
  private final TextScans scans;

  @Inject
  GoalSteering(
      Database database,
      Decisions decisions,
      Goals goals,
      GoalTasks tasks,
      Submissions submissions,
      TextScans scans) {
    this.database = database;
    this.decisions = decisions;
    this.goals = goals;
    this.tasks = tasks;
    this.submissions = submissions;
    this.scans = scans;
  }

  /** Starts nothing. With {@code split}, the text is one brief, to be done in sequential parts. */
  public GoalView propose(
      Caller caller,
      String teamName,
      String typed,
      @Nullable String repository,
      boolean split,
      @Nullable String falseAlarm) {
    String text = Charters.text(typed);
    TextScans.Scanned scanned = scans.scan(caller, teamName, SCANNED_AS, text);
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          String id =
              add(
                  team,
                  caller,
                  text,
                  repository,
                  split,
                  () -> {
                    var _ = scanned.admit(team, caller, falseAlarm);
                  });
          return goals.view(tx, caller, goals.find(tx, team.id(), id));
        });
  }

  /** Refuses what {@link #add} would, for the goal's own sake. */
  public static void check(TeamExport.Goal goal, TeamSpec policy) {
    var _ =
        Charters.of(
            StoredGoal.PREFIX + 1,
            Charters.text(goal.text()),
            goal.repository(),
            goal.split(),
            policy);
  }

  /** One that an import has scanned. Returns its id. */
  public String add(LockedTeam team, Caller caller, TeamExport.Goal goal) {
    return add(team, caller, Charters.text(goal.text()), goal.repository(), goal.split(), () -> {});
  }

  private String add(
      LockedTeam team,
      Caller caller,
      String text,
      @Nullable String repository,
      boolean split,
      Runnable admit) {
    Tx tx = team.tx();
    team.require(caller.actor(), new Act.Submit(Subject.TEAM));
    if (Goals.open(tx, team.id()).size() >= MOST_OPEN) {
      throw Refusal.refused(
          "too-many-goals",
          "The team has %d open goals, which is the most.".formatted(MOST_OPEN),
          "Finish or cancel one first.");
    }
    int number =
        tx.one(
            "select coalesce(max(number), 0) + 1 from goal where team_id = ?",
            row -> row.getInt(1),
            team.id().team());
    // A row that was deleted must not give its chain to another goal.
    while (goals.exists(tx, team.id(), number)) {
      number++;
    }
    Charter charter =
        Charters.of(StoredGoal.PREFIX + number, text, repository, split, team.policy());
    team.require(caller.actor(), new Act.Submit(Subject.ofRepository(charter.repository())));
    admit.run();
    tx.update("insert into goal (team_id, number) values (?, ?)", team.id().team(), number);
    GoalEntries.propose(team, caller, charter);
    return charter.id();
  }

  /** A person's yes to the phase, as it stood when it had the digest {@code seen}. */
  public GoalView agree(
      Caller caller, String teamName, String id, String seen, @Nullable String falseAlarm) {
    TokenLimits limits = caller.limits();
    if (!caller.may(Scope.APPROVE) || (limits != null && limits.service())) {
      throw new Refusal(
          Refusal.Kind.FORBIDDEN,
          "person-needed",
          "Only a person says yes to a goal.",
          "Do it in the console, or with a token of your own.");
    }
    Situation before = peek(caller, teamName, id, GoalAction.YES);
    List<List<Submissions.Prepared>> waves =
        before.agree(seen).stream()
            .map(wave ->
                wave.stream()
                    .map(brief -> prepare(caller, teamName, before, brief, falseAlarm))
                    .toList())
            .toList();
    return change(
        caller,
        teamName,
        id,
        GoalAction.YES,
        seen,
        (team, now) -> {
          // It may have changed while the briefs were checked.
          var _ = now.agree(seen);
          List<List<String>> started = new ArrayList<>();
          for (List<Submissions.Prepared> wave : waves) {
            List<String> after = started.isEmpty() ? List.of() : started.getLast();
            started.add(wave.stream().map(brief -> brief.submit(team.tx(), after).id()).toList());
          }
          return new GoalEvent.Agreed(now.goal().phase(), now.shown(), started);
        });
  }

  /**
   * It is kept with its problems, so that no edit is lost. It cancels the goal's unfinished tasks.
   */
  public GoalView plan(
      Caller caller, String teamName, String id, String typed, @Nullable String falseAlarm) {
    String text =
        Words.required(
            typed, "plan", Plan.MAX_LENGTH, "Start each task with a line such as \"Task: api\".");
    TextScans.Scanned scanned = scans.scan(caller, teamName, SCANNED_AS, text);
    return change(
        caller,
        teamName,
        id,
        GoalAction.EDIT_PLAN,
        "",
        (team, now) -> {
          var _ = scanned.admit(team, caller, falseAlarm);
          cancelUnfinished(team, caller, now);
          return new GoalEvent.Planned(text);
        });
  }

  /** Has the planner draft another plan. It cancels the goal's unfinished tasks. */
  public GoalView replan(
      Caller caller,
      String teamName,
      String id,
      @Nullable String message,
      @Nullable String falseAlarm) {
    String wish = Words.optional(message, "message", 20_000);
    Submissions.Prepared planner =
        planner(caller, teamName, peek(caller, teamName, id, GoalAction.REPLAN), wish, falseAlarm);
    return change(
        caller,
        teamName,
        id,
        GoalAction.REPLAN,
        wish,
        (team, now) -> {
          cancelUnfinished(team, caller, now);
          return new GoalEvent.Replanned(planner.submit(team.tx(), List.of()).id());
        });
  }

  /** What is merged stays. */
  public GoalView cancel(Caller caller, String teamName, String id) {
    return change(
        caller,
        teamName,
        id,
        GoalAction.CANCEL,
        "",
        (team, now) -> {
          cancelUnfinished(team, caller, now);
          return new GoalEvent.Cancelled();
        });
  }

  /** A draft that no brief may quote must not keep a person from asking for another. */
  private Submissions.Prepared planner(
      Caller caller, String teamName, Situation goal, String wish, @Nullable String falseAlarm) {
    String brief;
    try {
      brief = goal.replan(wish, true);
      var _ = Briefs.parse(brief, "brief");
      TextScans.Scanned scanned = scans.scan(caller, teamName, SCANNED_AS, brief);
      database.run(
          caller.organisation(),
          tx -> scanned.admit(decisions.lock(tx, caller, teamName), caller, null));
    } catch (Refusal unquotable) {
      brief = goal.replan(wish, false);
    }
    return prepare(caller, teamName, goal, brief, falseAlarm);
  }

  private Submissions.Prepared prepare(
      Caller caller, String teamName, Situation goal, String brief, @Nullable String falseAlarm) {
    Submissions.Prepared prepared =
        naming(
            goal,
            brief,
            () ->
                submissions.prepare(
                    caller, teamName, brief, "brief", true, falseAlarm, (_, _) -> {}));
    return (tx, after) -> naming(goal, brief, () -> prepared.submit(tx, after));
  }

  /** Says which task of the plan a refusal is about. */
  private static <T> T naming(Situation goal, String brief, Supplier<T> work) {
    try {
      return work.get();
    } catch (Refusal refusal) {
      throw goal.plan().stream()
          .flatMap(plan -> plan.tasks().stream())
          .filter(task -> task.brief().equals(brief))
          .findFirst()
          .map(task ->
              new Refusal(
                  refusal.kind(),
                  refusal.code(),
                  "The task %s cannot be submitted, so none was.".formatted(task.name())
                      + " "
                      + refusal.reason(),
                  refusal.remedy(),
                  refusal))
          .orElse(refusal);
    }
  }

  private void cancelUnfinished(LockedTeam team, Caller caller, Situation goal) {
    goal.unfinished().forEach(task -> tasks.cancel(team, caller, task));
  }

  /** Without the lock, for what must be done before it is taken. */
  private Situation peek(Caller caller, String teamName, String id, GoalAction action) {
    return database.call(
        caller.organisation(),
        tx -> {
          StoredGoal goal = goals.find(tx, Access.team(tx, caller, teamName), id);
          decisions.require(
              decisions.standing(tx, goal.team()),
              caller.actor(),
              goal.act(action, caller.actor()));
          return goal.situation();
        });
  }

  private GoalView change(
      Caller caller,
      String teamName,
      String id,
      GoalAction action,
      String remark,
      BiFunction<LockedTeam, Situation, GoalEvent> act) {
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          StoredGoal goal = goals.find(tx, team.id(), id);
          team.require(caller.actor(), goal.act(action, caller.actor()));
          goal.situation().require(action);
          GoalEvent event = act.apply(team, goal.situation());
          if (goal.situation().goal().after(event).ending() != null) {
            tx.update(
                "update goal set open = false where team_id = ? and number = ?",
                team.id().team(),
                goal.number());
          }
          GoalEntries.append(team, caller, goal.id(), event, remark);
          return goals.view(tx, caller, goals.find(tx, team.id(), id));
        });
  }
}
