package org.countersign.app.task;

import jakarta.inject.Inject;
import java.time.Clock;
import java.util.List;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.git.Clone;
import org.countersign.app.people.Caller;
import org.countersign.app.run.BotRuns;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.app.team.Frozen;
import org.countersign.core.CommitId;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Subject;
import org.countersign.core.brief.Brief;
import org.countersign.core.brief.Briefs;
import org.countersign.core.flow.FlowFile;
import org.countersign.core.flow.Interpreter;
import org.countersign.core.flow.Transition;
import org.countersign.core.pack.Pack;
import org.countersign.core.task.TaskView;
import org.countersign.core.team.Casting;
import org.countersign.core.team.Casting.Cast;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.team.Role;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.team.Tier;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** Turns a brief into a task. What would stop it at its first step is refused now, at no cost. */
@Service
public final class Submissions {
  private final Pack pack = Pack.shipped(Submissions.class::getResourceAsStream);
  private final Database database;
  private final BotRuns bots;
  private final Transitions transitions;
  private final Clock clock;
  private final Decisions decisions;
  private final Reaches reaches;
  private final TaskCommits commits;
  private final TaskCeilings ceilings;

  @Inject
  Submissions(
      Database database,
      BotRuns bots,
      Transitions transitions,
      Clock clock,
      Decisions decisions,
      Reaches reaches,
      TaskCommits commits,
      TaskCeilings ceilings) {
    this.database = database;
    this.bots = bots;
    this.transitions = transitions;
    this.clock = clock;
    this.decisions = decisions;
    this.reaches = reaches;
    this.commits = commits;
    this.ceilings = ceilings;
  }

  private record Addressee(TeamId team, TeamSpec policy, @Nullable Reach reach) {}

  public TaskView submit(Caller caller, String teamName, String text, String fileName) {
    Brief brief = Briefs.parse(Printable.storable(text), fileName);
    Addressee to =
        database.call(
            caller.organisation(),
            tx -> {
              TeamId team = Access.team(tx, caller, teamName);
              decisions.require(
                  decisions.standing(tx, team), caller.actor(), new Act.Submit(Subject.TEAM));
              Reach reach = reaches.choose(tx, team, brief).orElse(null);
              TeamSpec policy = reaches.policy(tx, team, reach);
              ceilings.requireAdmit(tx, team, reach, policy, brief);
              return new Addressee(team, policy, reach);
            });
    RepositorySpec repository =
        to.policy().repository(to.reach() == null ? brief.repository() : null);
    requireBots(to, pack.treatment(brief.briefClass()));
    CommitId base;
    try (Clone git = commits.open(to.team(), to.reach(), repository)) {
      base = git.fetch(repository.branch()).commit();
    }
    return database.call(
        caller.organisation(), tx -> create(tx, caller, to, brief, repository.name(), base));
  }

  private void requireBots(Addressee to, Pack.Treatment treatment) {
    Cast worker = Casting.of(to.policy(), treatment.role(), treatment.tier(), 0, null);
    bots.requireReady(to.team(), to.policy(), worker);
    for (int i = 0; i < treatment.reviews(); i++) {
      Cast reviewer = Casting.of(to.policy(), Role.REVIEW, Tier.STRONG, i, worker.bot().name());
      bots.requireReady(to.team(), to.policy(), reviewer);
    }
  }

  private TaskView create(
      Tx tx, Caller caller, Addressee to, Brief brief, String repository, CommitId base) {
    TeamId team = to.team();
    Reach reach = to.reach();
    decisions.lockAll(tx, reach == null ? List.of(team) : List.of(team, reach.owner()));
    LockedTeam locked = decisions.lock(tx, team);
    Pack.Treatment treatment = pack.treatment(brief.briefClass());
    String worker =
        Casting.of(to.policy(), treatment.role(), treatment.tier(), 0, null).bot().name();
    locked.require(caller.actor(), new Act.Submit(Subject.ofRepository(repository).with(worker)));
    String flow = pack.flowText(treatment.flow());
    Transition first =
        new Interpreter(FlowFile.parse(flow), treatment.reviews()).start(base, brief.notes());
    TaskRow.Digests frozen =
        new TaskRow.Digests(Frozen.keep(tx, team, pack), Frozen.keep(tx, team, to.policy()));
    int number = Access.row(tx, team).nextTaskNumber();
    TaskRow row =
        new TaskRow(
            team, number, repository, brief, frozen, first.progress(), caller, clock.instant());
    if (reach != null) {
      reaches.spend(tx, reach, team, row.name(), brief);
      row.workUnder(reach);
    }
    tx.em().persist(row);
    Task task = Task.of(tx, team, row);
    locked
        .ledger()
        .append(
            row.chain(),
            Submitted.KIND,
            caller.actor(),
            Submitted.data(task, base),
            Submitted.texts(row));
    transitions.store(locked, task, caller.actor(), first);
    return TaskViews.of(tx, task);
  }
}
