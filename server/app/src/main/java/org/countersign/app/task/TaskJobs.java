package org.countersign.app.task;

import jakarta.inject.Inject;
import java.util.Optional;
import org.countersign.app.Service;
import org.countersign.app.gate.Gate;
import org.countersign.app.git.Clone;
import org.countersign.app.jobs.Failures;
import org.countersign.app.jobs.Job;
import org.countersign.app.jobs.Lease;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.LockedLedger;
import org.countersign.app.run.CommandRuns;
import org.countersign.app.run.RunRecords;
import org.countersign.app.run.Site;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.flow.Activity;
import org.countersign.core.flow.Event;
import org.countersign.core.flow.Progress;
import org.countersign.core.task.RunView;
import org.countersign.core.task.TaskState;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.text.Printable;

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

  private record Claim(Task task, Activity activity, Lease lease, int attempt) {}

  private final Database database;
  private final Ledger ledger;
  private final Transitions transitions;
  private final RunRecords runs;
  private final TaskCommits commits;
  private final BotSteps bots;
  private final Gate gate;
  private final Merges merges;
  private final Failures failures;

  @Inject
  TaskJobs(
      Database database,
      Ledger ledger,
      Transitions transitions,
      RunRecords runs,
      TaskCommits commits,
      BotSteps bots,
      Gate gate,
      Merges merges,
      Failures failures) {
    this.database = database;
    this.ledger = ledger;
    this.transitions = transitions;
    this.runs = runs;
    this.commits = commits;
    this.bots = bots;
    this.gate = gate;
    this.merges = merges;
    this.failures = failures;
  }

  /** Returns whether the job still had something to do, and its result counted. */
  public boolean perform(Job job) {
    Optional<Claim> claimed = database.call(job.team().organisation(), tx -> claim(tx, job));
    if (claimed.isEmpty()) {
      return false;
    }
    Lease lease = claimed.get().lease();
    // The result may itself be refused, as when the authority says no to a merge.
    return failures.attempt(
        () -> finish(lease, work(claimed.get())), refusal -> finish(lease, stopped(refusal)));
  }

  private Optional<Claim> claim(Tx tx, Job job) {
    LockedLedger locked = ledger.lock(tx, job.team());
    TaskRow row = tx.em().find(TaskRow.class, job.owner());
    Activity activity = row.activityOf(job.turn());
    if (activity == null) {
      return Optional.empty();
    }
    Task task = Task.of(tx, job.team(), row);
    runs.giveUp(tx, locked, row.chain(), row.id(), RunView.Status.LOST);
    if (row.progress().state() == TaskState.QUEUED) {
      transitions.apply(tx, locked, task, RunRecords.SERVER, new Event.Began());
    }
    Lease lease = Lease.take(tx, job.team(), row.id(), row.chain());
    return Optional.of(new Claim(task, activity, lease, row.attempt()));
  }

  private Event.Result work(Claim claim) {
    if (claim.attempt() > MOST_ATTEMPTS) {
      return new Event.Stopped(
          false,
          "This step was cut short %d times. The server's log has the cause; retry once that is mended."
              .formatted(MOST_ATTEMPTS));
    }
    Task task = claim.task();
    TeamSpec policy =
        database.call(
            task.team().organisation(),
            tx -> {
              Submitted.requireUnchanged(
                  task.row(), ledger.chain(tx, task.team(), task.row().chain()));
              return task.policy(tx);
            });
    Progress progress = task.row().progress();
    RepositorySpec repository = policy.repository(task.row().repository());
    try (Clone git = commits.open(task, repository)) {
      Site site =
          new Site(claim.lease(), policy, repository, git, progress.current(), progress.base());
      return switch (claim.activity()) {
        case WORK -> bots.work(task, site);
        case GATE -> new Event.Gated(gate.judge(site, task.row().paths(), progress.conflicts()));
        case REVIEW -> bots.review(task, site);
        case PREPARE_MERGE -> merges.prepare(task, site);
        case PUSH -> merges.push(task, site);
      };
    }
  }

  private static Event.Result stopped(Refusal refusal) {
    return new Event.Stopped(
        refusal.code().equals(CommandRuns.GATE_LIMITED), Printable.storable(refusal.getMessage()));
  }

  /** Returns whether the result counted. */
  private boolean finish(Lease lease, Event.Result result) {
    return database.insist(
        lease.team().organisation(),
        tx -> {
          LockedLedger locked = ledger.lock(tx, lease.team());
          if (!lease.isHeld(tx)) {
            return false;
          }
          Task task = Task.of(tx, lease.team(), tx.em().find(TaskRow.class, lease.owner()));
          transitions.apply(tx, locked, task, actorOf(result), result);
          Lease.end(tx, lease.owner());
          return true;
        });
  }

  private static String actorOf(Event.Result result) {
    return switch (result) {
      case Event.Worked worked -> "bot:" + worked.bot();
      case Event.Reviewed reviewed -> "bot:" + reviewed.bot();
      default -> RunRecords.SERVER;
    };
  }
}
