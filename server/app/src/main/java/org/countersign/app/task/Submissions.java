package org.countersign.app.task;

import jakarta.inject.Inject;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.git.Clone;
import org.countersign.app.monitoring.Happenings;
import org.countersign.app.pack.TeamPacks;
import org.countersign.app.people.Caller;
import org.countersign.app.run.BotRuns;
import org.countersign.app.scan.TextScans;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.app.team.Frozen;
import org.countersign.app.team.Repertoires;
import org.countersign.core.CommitId;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Subject;
import org.countersign.core.brief.Brief;
import org.countersign.core.brief.Briefs;
import org.countersign.core.brief.ClassRules;
import org.countersign.core.flow.Event;
import org.countersign.core.flow.Flow;
import org.countersign.core.flow.FlowFile;
import org.countersign.core.flow.Interpreter;
import org.countersign.core.flow.Transition;
import org.countersign.core.pack.Lineup;
import org.countersign.core.pack.Pack;
import org.countersign.core.pack.Repertoire;
import org.countersign.core.pack.StepCasts;
import org.countersign.core.task.TaskView;
import org.countersign.core.team.Casting.Cast;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** Turns a brief into a task. What would stop it at its first step is refused now, at no cost. */
@Service
public final class Submissions {
  private final Database database;
  private final BotRuns bots;
  private final Transitions transitions;
  private final Clock clock;
  private final Decisions decisions;
  private final Reaches reaches;
  private final TaskCommits commits;
  private final TaskCeilings ceilings;
  private final Accesses accesses;
  private final TaskViews views;
  private final TextScans scans;
  private final TeamPacks packs;

  @Inject
  Submissions(
      Database database,
      BotRuns bots,
      Transitions transitions,
      Clock clock,
      Decisions decisions,
      Reaches reaches,
      TaskCommits commits,
      TaskCeilings ceilings,
      Accesses accesses,
      TaskViews views,
      TextScans scans,
      TeamPacks packs) {
    this.packs = packs;
    this.accesses = accesses;
    this.database = database;
    this.bots = bots;
    this.transitions = transitions;
    this.clock = clock;
    this.decisions = decisions;
    this.reaches = reaches;
    this.commits = commits;
    this.ceilings = ceilings;
    this.views = views;
    this.scans = scans;
  }

  private record Addressee(
      TeamId team,
      TeamSpec policy,
      @Nullable Reach reach,
      Brief brief,
      @Nullable Handover handover,
      Pack pack) {}

  /** How the task will be worked. */
  private record Method(Pack pack, Interpreter interpreter, StepCasts.Outset outset) {}

  public TaskView submit(Caller caller, String teamName, String text, String fileName) {
    return submit(caller, teamName, text, fileName, false);
  }

  /** With {@code awaitAccess}, a brief that names hosts starts only once they are approved. */
  public TaskView submit(
      Caller caller, String teamName, String text, String fileName, boolean awaitAccess) {
    return submit(caller, teamName, text, fileName, awaitAccess, null);
  }

  /** {@code falseAlarm} is an approver's reason to exempt what the scanner finds in the brief. */
  public TaskView submit(
      Caller caller,
      String teamName,
      String text,
      String fileName,
      boolean awaitAccess,
      @Nullable String falseAlarm) {
    return submit(caller, teamName, text, fileName, awaitAccess, falseAlarm, (_, _) -> {});
  }

  /** {@code alongside} gets the new task's id in its transaction, and undoes it by throwing. */
  public TaskView submit(
      Caller caller,
      String teamName,
      String text,
      String fileName,
      boolean awaitAccess,
      @Nullable String falseAlarm,
      BiConsumer<LockedTeam, String> alongside) {
    Prepared prepared =
        prepare(caller, teamName, text, fileName, awaitAccess, falseAlarm, alongside);
    return database.call(caller.organisation(), tx -> prepared.submit(tx, List.of()));
  }

  /**
   * A brief that has passed the slow checks, so that several can be submitted in one transaction.
   */
  public interface Prepared {
    /** {@code after} names the tasks that it waits for, if not the brief's own Depends. */
    TaskView submit(Tx tx, List<String> after);
  }

  /** Stores nothing. Call it outside any transaction. */
  public Prepared prepare(
      Caller caller,
      String teamName,
      String text,
      String fileName,
      boolean awaitAccess,
      @Nullable String falseAlarm,
      BiConsumer<LockedTeam, String> alongside) {
    return prepare(caller, teamName, text, fileName, awaitAccess, falseAlarm, alongside, null);
  }

  /** The same for what a peer has sent. */
  public Prepared prepare(
      Caller caller, String teamName, String text, @Nullable String falseAlarm, Handover handover) {
    return prepare(caller, teamName, text, "the brief", false, falseAlarm, (_, _) -> {}, handover);
  }

  private Prepared prepare(
      Caller caller,
      String teamName,
      String text,
      String fileName,
      boolean awaitAccess,
      @Nullable String falseAlarm,
      BiConsumer<LockedTeam, String> alongside,
      @Nullable Handover handover) {
    Brief asked = Briefs.parse(Printable.storable(text), fileName, ClassRules.ANY_TEAM);
    Addressee to =
        database.call(
            caller.organisation(),
            tx -> {
              TeamId team = Access.team(tx, caller, teamName);
              decisions.require(
                  decisions.standing(tx, team), caller.actor(), new Act.Submit(Subject.TEAM));
              Reach reach = handover == null ? reaches.choose(tx, team, asked).orElse(null) : null;
              TeamSpec policy = reaches.policy(tx, team, reach);
              Brief classed =
                  handover == null
                      ? Repertoires.read(policy, Printable.storable(text), fileName)
                      : handover.read(policy, text);
              ceilings.requireAdmit(tx, team, reach, policy, classed);
              return new Addressee(
                  team, policy, reach, classed, handover, packs.of(tx, team, policy));
            });
    Brief brief = to.brief();
    Pack pack = new Repertoire(to.pack(), to.policy().method()).packFor(brief);
    TextScans.Scanned scanned = scans.scan(caller, teamName, "brief", brief.text());
    RepositorySpec repository =
        to.policy().repository(to.reach() == null ? brief.repository() : null);
    Pack.Treatment treatment = pack.treatment(brief.briefClass());
    Flow flow = FlowFile.parse(pack.flowText(treatment.flow()));
    StepCasts.Outset outset =
        new StepCasts(
                new Lineup(to.policy(), repository, treatment, brief.briefClass(), brief.choices()),
                pack,
                flow)
            .outset(brief, handover == null ? Briefs.wishes(brief) : Map.of());
    Method method = new Method(pack, new Interpreter(flow, treatment.reviews()), outset);
    List<Cast> casts = outset.casts();
    casts.forEach(cast -> bots.requireReady(to.team(), to.policy(), cast));
    Subject subject = Subject.ofRepository(repository.name()).with(casts.getFirst().bot().name());
    CommitId base;
    try (Clone git = commits.open(to.team(), to.reach(), repository)) {
      base = Handover.requireBase(git, repository, handover == null ? null : handover.base());
    }
    return (tx, after) -> {
      Task task =
          create(
              tx,
              caller,
              to,
              subject,
              method,
              base,
              after,
              team -> scanned.admit(team, caller, falseAlarm));
      alongside.accept(decisions.lock(tx, to.team()), task.row().name());
      if (!brief.hosts().isEmpty()) {
        requestHosts(decisions.lock(tx, to.team()), caller, task, brief, awaitAccess);
      }
      return views.of(tx, task);
    };
  }

  private void requestHosts(LockedTeam team, Caller caller, Task task, Brief brief, boolean await) {
    String request = accesses.requestForBrief(team, caller, task, brief.hosts());
    if (await) {
      transitions.apply(
          team,
          task,
          Authority.SERVER,
          new Event.Stopped(
              false,
              "It starts when the access %s to its hosts is approved. Retry, to start without them."
                  .formatted(request)));
    }
  }

  private Task create(
      Tx tx,
      Caller caller,
      Addressee to,
      Subject subject,
      Method method,
      CommitId base,
      List<String> after,
      Function<LockedTeam, List<String>> admit) {
    String repository = Objects.requireNonNull(subject.repository());
    TeamId team = to.team();
    Reach reach = to.reach();
    decisions.lockAll(tx, reach == null ? List.of(team) : List.of(team, reach.owner()));
    LockedTeam locked = decisions.lock(tx, team);
    Brief brief = to.brief();
    locked.require(caller.actor(), new Act.Submit(subject));
    List<String> remarks =
        Stream.of(
                brief.notes(),
                method.outset().remarks(),
                admit.apply(locked),
                Waits.unknown(tx, team, brief.choices()))
            .flatMap(List::stream)
            .toList();
    Transition first = method.interpreter().start(base, remarks, method.outset().switches());
    TaskRow.Digests frozen =
        new TaskRow.Digests(
            Frozen.keep(tx, team, method.pack()), Frozen.keep(tx, team, to.policy()));
    int number = Access.row(tx, team).nextTaskNumber();
    TaskRow row =
        new TaskRow(
            team, number, repository, brief, frozen, first.progress(), caller, clock.instant());
    if (reach != null) {
      reaches.spend(tx, reach, team, row.name(), brief);
      row.workUnder(reach);
    }
    if (!after.isEmpty()) {
      row.waitFor(after);
    }
    Optional<Handover> handover = Optional.ofNullable(to.handover());
    handover.map(Handover::handed).ifPresent(row::mark);
    tx.em().persist(row);
    handover
        .map(Handover::change)
        .ifPresent(change -> StoredCommits.keep(tx, row.id(), change.commit(), change.pack()));
    Task task = Task.of(tx, team, row);
    Waits.begin(tx, task);
    locked
        .ledger()
        .append(
            row.chain(),
            Submitted.KIND,
            caller.actor(),
            Submitted.data(task, base),
            Submitted.texts(row));
    transitions.store(locked, task, caller.actor(), first);
    String teamName = Access.row(tx, team).name();
    tx.afterCommit(
        () -> Happenings.submitted(team, teamName, row.id(), row.name(), clock.instant()));
    return task;
  }
}
