package org.countersign.app.task;

import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.countersign.app.Service;
import org.countersign.app.forge.Forge;
import org.countersign.app.forge.Forge.Check;
import org.countersign.app.forge.Forge.PullRequest;
import org.countersign.app.forge.Forges;
import org.countersign.app.git.Clone;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.run.Site;
import org.countersign.app.store.Database;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.flow.Event;
import org.countersign.core.flow.Progress;
import org.countersign.core.team.ForgeSpec;
import org.countersign.core.text.Printable;

/**
 * A merge by a pull request. The status is a success only between {@code merge-authorised} and its
 * outcome, so that a branch which requires it takes no merge that the ledger does not allow. A job
 * that has to wait ends, and another is queued.
 */
@Service
final class ForgeMerges {
  private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(2);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

  /** A forge also declines while it still works out whether it can merge. */
  private static final Duration DECLINES = Duration.ofMinutes(1);

  private static final Set<String> STARTS = Set.of("approved", "retried");
  private static final Set<String> ASKS = Set.of("merge-authorised", "retried");
  private static final String BUSY = "Approved. Waiting for the forge.";

  private final Database database;
  private final Ledger ledger;
  private final PullRequests pullRequests;
  private final TaskCommits commits;
  private final Clock clock;

  @Inject
  ForgeMerges(
      Database database,
      Ledger ledger,
      PullRequests pullRequests,
      TaskCommits commits,
      Clock clock) {
    this.database = database;
    this.ledger = ledger;
    this.pullRequests = pullRequests;
    this.commits = commits;
    this.clock = clock;
  }

  /** Waits out a forge that is down or limits its rate. */
  Event.Result patiently(Task task, Site site, Supplier<Event.Result> work) {
    try {
      return work.get();
    } catch (Refusal refusal) {
      boolean passes = Forges.passes(refusal) || refusal.code().equals("repository-unreachable");
      if (!passes || isOverdue(task, site)) {
        throw refusal;
      }
      return later(task, BUSY + " " + Printable.storable(refusal.reason()));
    }
  }

  /** Empty once the pull request is open with the task's head. */
  Optional<Event.Result> publish(Task task, Site site) {
    return pullRequests.during(task, ForgeVisit::keepUp).orElse(false)
        ? Optional.empty()
        : Optional.of(
            isOverdue(task, site)
                ? new Event.Stopped(
                    false,
                    "The pull request does not show the task's commit. Look at it on the forge, and retry.")
                : later(task, BUSY));
  }

  /** Empty once the forge's own checks of the head have passed. */
  Optional<Event.Result> awaitChecks(Task task, Site site) {
    List<Check> reported =
        pullRequests.during(task, visit -> visit.forge().checks(site.commit())).orElse(null);
    if (reported == null) {
      return Optional.of(later(task, BUSY));
    }
    List<String> named = spec(site).checks();
    List<Check> checks =
        new ArrayList<>(
            reported.stream()
                .filter(each -> named.isEmpty() || named.contains(each.name()))
                .toList());
    named.stream()
        .filter(name -> reported.stream().noneMatch(each -> each.name().equals(name)))
        .forEach(name -> checks.add(new Check(name, Check.State.PENDING)));
    String failed = names(checks, Check.State.FAILURE);
    String pending = names(checks, Check.State.PENDING);
    if (!failed.isEmpty()) {
      return Optional.of(
          new Event.Stopped(
              false,
              "Checks of the forge have failed: %s. Ask for changes, or run them again there and retry."
                  .formatted(failed)));
    }
    if (pending.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        isOverdue(task, site)
            ? new Event.Stopped(
                false,
                "Checks of the forge did not end in time: %s. Retry, to wait again."
                    .formatted(pending))
            : later(task, "Approved. Waiting for the forge's checks: %s.".formatted(pending)));
  }

  private static String names(List<Check> checks, Check.State state) {
    return checks.stream()
        .filter(check -> check.state() == state)
        .limit(10)
        .map(check -> Printable.quoted(check.name()))
        .collect(Collectors.joining(", "));
  }

  /** Safe to repeat: the forge is first asked whether it has merged already. */
  Event.Result merge(Task task, Site site, Progress.Merge merge) {
    try {
      return patiently(
          task,
          site,
          () ->
              pullRequests
                  .during(task, visit -> attempt(task, site, merge, visit))
                  .orElseGet(() -> later(task, BUSY)));
    } catch (Refusal unanswered) {
      throw Refusal.unavailable(
          "merge-unsettled",
          "The merge is authorised, but it is not known whether the remote has it. "
              + unanswered.getMessage(),
          "A retry asks the forge again.");
    }
  }

  private Event.Result attempt(Task task, Site site, Progress.Merge merge, ForgeVisit visit) {
    String branch = merge.delivery().branch();
    Forge forge = visit.forge();
    long number = visit.mirror().number();
    // In this order, so that our own merge is not taken for a base that has moved.
    CommitId tip = site.git().fetch(branch).commit();
    PullRequest pull = forge.read(number);
    boolean same = pull.head().equals(site.commit()) && pull.base().equals(branch);
    if (same && pull.state() == PullRequest.State.MERGED) {
      return landed(task, site, merge, pull);
    }
    String obstacle = null;
    if (visit.isHalted()) {
      obstacle = "A halt came before the forge had merged.";
    } else if (!same || pull.state() != PullRequest.State.OPEN) {
      obstacle = "The pull request was changed on the forge.";
    } else if (!tip.equals(merge.onto())) {
      obstacle =
          "Somebody else pushed to %s at the same time. Retry when it is quiet.".formatted(branch);
    }
    if (obstacle != null) {
      if (!visit.mirror().green()) {
        return new Event.NotPushed(true, obstacle);
      }
      // A merge may be under way. The next job sees whether it came before the status went.
      visit.takeBack();
      return later(task, BUSY);
    }
    visit.turnGreen();
    Optional<String> declined =
        forge.merge(number, site.commit(), spec(site).mergeMethod(), commits.mergeMessage(task));
    boolean givesUp =
        declined.isPresent() ? hasWaited(task, ASKS, DECLINES) : isOverdue(task, site);
    PullRequest after = forge.read(number);
    if (givesUp && after.state() != PullRequest.State.MERGED) {
      visit.takeBack();
      after = forge.read(number);
    }
    if (after.state() == PullRequest.State.MERGED) {
      return after.head().equals(site.commit()) && after.base().equals(branch)
          ? landed(task, site, merge, after)
          : later(task, BUSY);
    }
    if (!givesUp) {
      return later(task, BUSY);
    }
    return new Event.NotPushed(
        false,
        "The forge has not merged the pull request (%s). Meet its rules for the branch, and retry."
            .formatted(declined.orElse("no answer")));
  }

  /** A forge takes no expected base, so what it made is held against what was authorised. */
  private Event.Result landed(Task task, Site site, Progress.Merge merge, PullRequest pull) {
    CommitId landed = Objects.requireNonNull(pull.landed());
    Clone git = site.git();
    String branch = merge.delivery().branch();
    if (!git.contains(git.fetch(branch).commit(), landed)) {
      throw Refusal.unavailable(
          "forge-unreachable",
          "The forge names %s as the merge, but %s lacks it.".formatted(landed.shortId(), branch),
          "Try again later.");
    }
    commits.restore(task, git, merge.delivery().commit());
    return new Event.Landed(
        landed, pull.number(), git.changes(merge.delivery().commit(), landed).isEmpty());
  }

  private Event.Result later(Task task, String reason) {
    Duration pause = since(task, STARTS).dividedBy(10);
    return new Event.Awaited(
        reason,
        clock
            .instant()
            .plusSeconds(
                Math.clamp(
                    pause.toSeconds(), SHORTEST_PAUSE.toSeconds(), LONGEST_PAUSE.toSeconds())));
  }

  private boolean isOverdue(Task task, Site site) {
    return hasWaited(
        task,
        task.row().progress().authorised() == null ? STARTS : ASKS,
        spec(site).checksTimeout());
  }

  private boolean hasWaited(Task task, Set<String> kinds, Duration time) {
    return since(task, kinds).compareTo(time) > 0;
  }

  private Duration since(Task task, Set<String> kinds) {
    Instant start =
        database
            .call(
                task.team().organisation(), tx -> ledger.chain(tx, task.team(), task.row().chain()))
            .reversed()
            .stream()
            .filter(entry -> kinds.contains(entry.kind()))
            .findFirst()
            .map(RecordedEntry::time)
            .orElse(task.row().createdAt());
    return Duration.between(start, clock.instant());
  }

  private static ForgeSpec spec(Site site) {
    return Objects.requireNonNull(site.repository().forge());
  }
}
