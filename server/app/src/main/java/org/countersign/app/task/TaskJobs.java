package org.countersign.app.task;

import jakarta.inject.Inject;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.authority.OrganisationHalts;
import org.countersign.app.git.Clone;
import org.countersign.app.jobs.Failures;
import org.countersign.app.jobs.Job;
import org.countersign.app.jobs.Lease;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.run.CommandRuns;
import org.countersign.app.run.Conversations;
import org.countersign.app.run.Errand;
import org.countersign.app.run.RunRecords;
import org.countersign.app.run.Site;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Authority;
import org.countersign.core.brief.PathRules;
import org.countersign.core.flow.Activity;
import org.countersign.core.flow.Event;
import org.countersign.core.flow.Progress;
import org.countersign.core.sandbox.Ceilings;
import org.countersign.core.task.RunView;
import org.countersign.core.task.TaskState;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/**
 * Does a task's next activity: claims it, works outside any transaction, and hands the result to
 * the flow if the claim still stands. The server may die at any line, and the job then starts over.
 */
@Service
public final class TaskJobs {
  /**
   * Each attempt may pay for a bot, so a step that is always cut short must not repeat for ever.
   */
  private static final int MOST_ATTEMPTS = 5;

  /** A long run may see several upgrades, and adopting it costs nothing. */
  private static final int MOST_ADOPTIONS = 25;

  private record Claim(
      Task task,
      Activity activity,
      Lease lease,
      int attempt,
      int mostAttempts,
      SortedMap<String, List<String>> access) {}

  private final Database database;
  private final Ledger ledger;
  private final Transitions transitions;
  private final RunRecords runs;
  private final TaskCommits commits;
  private final BotSteps bots;
  private final Merges merges;
  private final Failures failures;
  private final Gating gating;
  private final Waits waits;
  private final Decisions decisions;
  private final HaltedTasks halts;
  private final Reaches reaches;
  private final Excuses excuses;
  private final Accesses accesses;
  private final DangerChecks dangers;
  private final DangerAnswers answers;
  private final TaskCeilings ceilings;
  private final Deciding deciding;

  @Inject
  TaskJobs(
      Database database,
      Ledger ledger,
      Transitions transitions,
      RunRecords runs,
      TaskCommits commits,
      BotSteps bots,
      Merges merges,
      Failures failures,
      Gating gating,
      Waits waits,
      Decisions decisions,
      HaltedTasks halts,
      Reaches reaches,
      Excuses excuses,
      Accesses accesses,
      DangerChecks dangers,
      DangerAnswers answers,
      TaskCeilings ceilings,
      Deciding deciding) {
    this.deciding = deciding;
    this.database = database;
    this.ledger = ledger;
    this.transitions = transitions;
    this.runs = runs;
    this.commits = commits;
    this.bots = bots;
    this.merges = merges;
    this.failures = failures;
    this.gating = gating;
    this.waits = waits;
    this.decisions = decisions;
    this.halts = halts;
    this.reaches = reaches;
    this.excuses = excuses;
    this.accesses = accesses;
    this.dangers = dangers;
    this.answers = answers;
    this.ceilings = ceilings;
  }

  /** Returns whether the job still had something to do, and its result counted. */
  public boolean perform(Job job) {
    Optional<Claim> claimed = database.call(job.team().organisation(), tx -> claim(tx, job));
    if (claimed.isEmpty()) {
      return false;
    }
    Claim claim = claimed.get();
    // The result may itself be refused, as when the authority says no to a merge.
    return failures.attempt(
        () -> finish(claim, work(claim)), refusal -> finish(claim, stopped(refusal)));
  }

  private Optional<Claim> claim(Tx tx, Job job) {
    LockedTeam team = decisions.lock(tx, job.team());
    TaskRow row = tx.em().find(TaskRow.class, job.owner());
    Activity activity = row.activityOf(job.turn());
    if (activity == null) {
      return Optional.empty();
    }
    Task task = Task.of(tx, job.team(), row);
    if (activity == Activity.PREPARE_MERGE) {
      OrganisationHalts.inherit(team);
    } else {
      OrganisationHalts.catchUp(team);
    }
    if (row.progress().authorised() == null && halts.stop(team, task)) {
      return Optional.empty();
    }
    boolean adoptable = runs.inherit(tx, team.ledger(), row.chain(), row.id());
    if (row.progress().state() == TaskState.QUEUED) {
      transitions.apply(team, task, Authority.SERVER, new Event.Began());
    }
    Lease lease = Lease.take(tx, job.team(), row.id(), row.chain());
    return Optional.of(
        new Claim(
            task,
            activity,
            lease,
            row.attempt(),
            adoptable ? MOST_ADOPTIONS : MOST_ATTEMPTS,
            activity == Activity.PUSH ? new TreeMap<>() : accesses.open(team, task)));
  }

  private Event.Result work(Claim claim) {
    if (claim.attempt() > claim.mostAttempts()) {
      return new Event.Stopped(
          false,
          "This step was cut short %d times. The server's log has the cause; retry once that is mended."
              .formatted(claim.attempt() - 1));
    }
    Task task = claim.task();
    Progress progress = task.row().progress();
    // An authorised merge is spared halts and its grant, so it may only push, which asks the
    // ledger.
    if ((progress.authorised() != null) != (claim.activity() == Activity.PUSH)) {
      throw Submitted.altered("step", task.row());
    }
    task.requireFits(claim.activity());
    Bounds bounds = database.call(task.team().organisation(), tx -> boundsOf(tx, task));
    RepositorySpec repository = bounds.policy().repository(task.row().repository());
    try (Clone git = commits.open(task, repository)) {
      Optional<Event.Result> turn = waits.end(task, git, repository);
      if (turn.isPresent()) {
        return turn.get();
      }
      Site site =
          new Site(
              claim.lease(),
              bounds.policy(),
              repository,
              git,
              progress.current(),
              progress.base(),
              bounds.granted(),
              bounds.ceilings(),
              new Errand(task.row().choices().dataIn(repository), claim.access()));
      Event.Result result =
          switch (claim.activity()) {
            case WORK -> commits.takeGiven(task, git).orElseGet(() -> bots.work(task, site));
            case GATE -> new Event.Gated(gating.judge(task, site, progress.conflicts()));
            case REVIEW -> bots.review(task, site);
            case READ -> bots.read(task, site);
            case SECURITY -> bots.security(task, site);
            case PREPARE_MERGE -> merges.prepare(task, site);
            case PUSH -> merges.push(task, site);
          };
      return dangers.check(task, site, result);
    }
  }

  private record Bounds(TeamSpec policy, @Nullable PathRules granted, Ceilings ceilings) {}

  /** An authorised merge is settled whatever has become of its grant. */
  private Bounds boundsOf(Tx tx, Task task) {
    Submitted.requireUnchanged(task, ledger.chain(tx, task.team(), task.row().chain()));
    TeamSpec policy = task.policy(tx);
    return new Bounds(
        policy,
        task.reach()
            .filter(_ -> task.row().progress().authorised() == null)
            .map(reach -> reaches.require(tx, task, reach, List.of()))
            .orElse(null),
        task.row().progress().authorised() == null
            ? ceilings.over(tx, task, policy)
            : Ceilings.NONE);
  }

  static Event.Result stopped(Refusal refusal) {
    return new Event.Stopped(
        refusal.code().equals(CommandRuns.GATE_LIMITED), Printable.storable(refusal.getMessage()));
  }

  /** Returns whether the result counted. */
  private boolean finish(Claim claim, Event.Result result) {
    Lease lease = claim.lease();
    return database.insist(
        lease.team().organisation(),
        tx -> {
          decisions.lockAll(tx, claim.task().teams());
          LockedTeam team = decisions.lock(tx, lease.team());
          if (!lease.isHeld(tx)) {
            return false;
          }
          Task task = Task.of(tx, lease.team(), tx.em().find(TaskRow.class, lease.owner()));
          // One that was to be adopted, by a step that did not get that far.
          runs.giveUp(tx, team.ledger(), lease.chain(), lease.owner(), RunView.Status.LOST);
          transitions.apply(team, task, actorOf(task, result), result);
          Lease.end(tx, lease.owner());
          if (result instanceof Event.Gated gated) {
            Alarms.raise(team, task, gated.result(), halts);
          }
          Progress next = task.row().progress();
          if (next.state().isFinal()) {
            Conversations.forget(tx, lease.owner());
          }
          // A halt that came too late for a push that then failed holds from here on.
          if (claim.activity() == Activity.PUSH
              && next.authorised() == null
              && !next.state().isFinal()) {
            halts.stop(team, task);
          } else if (claim.activity() == Activity.REVIEW || claim.activity() == Activity.READ) {
            excuses.goOn(team, task);
          } else if (claim.activity() == Activity.SECURITY) {
            halts.stop(team, task);
          }
          answers.follow(team, task);
          accesses.follow(team, task);
          deciding.follow(team, task, result);
          return true;
        });
  }

  private static String actorOf(Task task, Event.Result result) {
    return switch (result) {
      case Event.Worked _ when task.awaitsGiven() -> Authority.SERVER;
      case Event.Worked worked -> "bot:" + worked.bot();
      case Event.Reviewed reviewed -> "bot:" + reviewed.bot();
      case Event.Checked checked -> "bot:" + checked.bot();
      default -> Authority.SERVER;
    };
  }
}
