package org.countersign.app.task;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.authority.OrganisationHalts;
import org.countersign.app.forge.Forge;
import org.countersign.app.forge.Forge.Check;
import org.countersign.app.forge.Forge.PullRequest;
import org.countersign.app.forge.Forges;
import org.countersign.app.git.Clone;
import org.countersign.app.git.PushResult;
import org.countersign.app.jobs.Lease;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.run.RunRecords;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.authority.Authority;
import org.countersign.core.flow.Event;
import org.countersign.core.flow.Event.Overtaken.Deed;
import org.countersign.core.flow.Flow;
import org.countersign.core.flow.Progress;
import org.countersign.core.security.SecurityCase;
import org.countersign.core.task.GateResult;
import org.countersign.core.task.PullRequestView;
import org.countersign.core.task.RunView;
import org.countersign.core.task.TaskState;
import org.countersign.core.team.DataClass;
import org.countersign.core.team.RepositorySpec;
import org.jspecify.annotations.Nullable;

/**
 * One look at a task's pull request, by whoever has claimed it. Each step is safe to repeat, and a
 * task that changes meanwhile gets another visit.
 */
final class ForgeVisit {
  record Parts(
      Database database,
      Decisions decisions,
      Ledger ledger,
      Forges forges,
      TaskCommits commits,
      HaltedTasks halts,
      Transitions transitions,
      RunRecords runs) {}

  /** A forge runs these files, with the repository's secrets, as soon as they are pushed. */
  private static final Pattern PIPELINE =
      Pattern.compile(
          "(?is)\\.(github|gitea|forgejo|gitlab|woodpecker|circleci|drone).*|Jenkinsfile");

  private static final Pattern PAGE = Pattern.compile("https?://[!-~]{1,2000}");

  private final Parts parts;
  private final UUID claim;
  private final Task task;
  private final Progress progress;
  private final RepositorySpec repository;
  private final PullRequestText text;
  private final boolean halted;
  private Mirror mirror;
  private @Nullable Forge forge;

  private ForgeVisit(Parts parts, UUID claim, LockedTeam team, Task task) {
    this.parts = parts;
    this.claim = claim;
    this.task = task;
    Tx tx = team.tx();
    progress = task.row().progress();
    repository = task.repository(tx);
    List<RecordedEntry> chain = parts.ledger().chain(tx, task.team(), task.row().chain());
    Submitted.requireUnchangedOrErased(task, chain);
    boolean withTexts =
        task.reach().isEmpty()
            && !task.row()
                .choices()
                .dataIn(repository)
                .isAbove(DataClass.orDefault(repository.dataClass()));
    text = new PullRequestText(task, team.policy().name(), chain, withTexts);
    halted = !parts.halts().covering(team, task).isEmpty();
    String place = Objects.requireNonNull(repository.forge()).place();
    mirror = row(tx).mirror().filter(was -> was.place().equals(place)).orElse(Mirror.at(place));
  }

  /** Empty if the task has been retried under a team file without a forge. */
  static Optional<ForgeVisit> begin(Parts parts, TeamId team, int number, UUID claim) {
    return parts
        .database()
        .call(
            team.organisation(),
            tx -> {
              LockedTeam locked = parts.decisions().lock(tx, team);
              OrganisationHalts.catchUp(locked);
              return Optional.of(Task.find(tx, team, "T-" + number))
                  .filter(task -> task.repository(tx).forge() != null)
                  .map(task -> new ForgeVisit(parts, claim, locked, task));
            });
  }

  Forge forge() {
    if (forge == null) {
      forge = parts.forges().open(task.reach().map(Reach::owner).orElse(task.team()), repository);
    }
    return forge;
  }

  Mirror mirror() {
    return mirror;
  }

  boolean isHalted() {
    return halted;
  }

  /** Whether something that people do on the forge could still matter. */
  boolean wantsAnother() {
    return mirror.live() && isListening();
  }

  /** Whether the task stands at the commit that the pull request is for, with nothing under way. */
  private boolean isListening() {
    return !halted
        && progress.authorised() == null
        && progress.held() == null
        && progress.state() != TaskState.MERGED
        && progress.state() != TaskState.CANCELLED
        && (progress.state() == TaskState.READY
            || task.flow().step(progress.step()).kind() == Flow.Kind.PUBLISH);
  }

  /** Returns whether the forge has an open pull request whose head is the task's. */
  boolean keepUp() {
    boolean merging = progress.authorised() != null && progress.state().isMoving() && !halted;
    if (merging) {
      return false;
    }
    if (mirror.green() && progress.state() != TaskState.MERGED) {
      takeBack();
    }
    boolean current = isListening() && publish();
    if (mirror.live()) {
      show();
    }
    if (mirror.live()
        && !halted
        && progress.state() == TaskState.CANCELLED
        && progress.authorised() == null) {
      PullRequest pull = forge().read(mirror.number());
      // A merged one stays the task's, so that a retry learns of it and opens no other.
      if (pull.state() != PullRequest.State.MERGED) {
        close(pull);
      }
    }
    return current;
  }

  private boolean publish() {
    try (Clone git = parts.commits().open(task, repository)) {
      CommitId head = task.requireHead();
      // In this order: a branch that is deleted after a merge must not be taken for a missing one.
      CommitId tip = git.fetchIfPresent(mirror.branch(task)).orElse(null);
      PullRequest pull = mirror.live() ? forge().read(mirror.number()) : null;
      if (pull != null && isOvertaken(pull, tip)) {
        return false;
      }
      boolean moves = pull == null || !head.equals(mirror.head()) || !head.equals(tip);
      if (moves && !isOfMergeJob() && waitsForApproval(git)) {
        return false;
      }
      String base = git.fetch(repository.branch()).branch();
      if (pull == null ? tip != null && !isOwn(tip) : !pull.base().equals(base)) {
        close(pull);
        return publish();
      }
      if (!moves) {
        return Objects.requireNonNull(pull).head().equals(head);
      }
      push(git, head, tip);
      if (pull != null) {
        record(PullRequests.UPDATED, mirror.pushing(head));
        return forge().read(pull.number()).head().equals(head);
      }
      String branch = mirror.branch(task);
      PullRequest opened =
          forge()
              .find(branch, base)
              .orElseGet(() -> forge().open(branch, base, text.title(), text.body(standing())));
      String page = PAGE.matcher(opened.url()).matches() ? opened.url() : null;
      record(
          PullRequests.OPENED,
          mirror.opening(new PullRequestView(opened.number(), page), base, head));
      return opened.head().equals(head);
    }
  }

  private void push(Clone git, CommitId head, @Nullable CommitId tip) {
    switch (head.equals(tip) ? new PushResult.Pushed() : git.push(head, mirror.branch(task), tip)) {
      case PushResult.Pushed _ -> {}
      case PushResult.Moved _ ->
          throw Refusal.refused(
              "branch-moved",
              "Somebody else pushed to %s at the same time. Retry when it is quiet."
                  .formatted(mirror.branch(task)),
              "");
      case PushResult.Rejected(String reason) -> throw Refusal.refused("push-rejected", reason, "");
    }
  }

  /** Only that job has asked whether the task's grant still holds. */
  private boolean isOfMergeJob() {
    return claim.equals(task.row().id()) && progress.state() != TaskState.READY;
  }

  /** What should not reach the forge on the word of bots alone. */
  private boolean waitsForApproval(Clone git) {
    GateResult gate = progress.gate();
    return task.reach().isPresent()
        || progress.securityStage() == SecurityCase.Stage.HALTED
        || progress.securityStage() == SecurityCase.Stage.REFERRED
        || gate == null
        || !gate.gateFilesChanged().isEmpty()
        || git.changes(progress.base(), progress.current()).stream()
            .anyMatch(change -> PIPELINE.matcher(change.path()).matches());
  }

  /** The commit that was pushed last, or a later one whose push was not recorded. */
  private boolean isOwn(CommitId tip) {
    return text.chain().stream()
        .filter(entry -> entry.kind().equals("work-done"))
        .map(entry -> new CommitId(entry.data().path("commit").asString()))
        .dropWhile(commit -> mirror.head() != null && !commit.equals(mirror.head()))
        .anyMatch(tip::equals);
  }

  private boolean isOvertaken(PullRequest pull, @Nullable CommitId tip) {
    if (pull.state() == PullRequest.State.MERGED) {
      stop(Deed.MERGED, Objects.requireNonNull(pull.landed()), mirror);
    } else if (tip != null && !isOwn(tip)) {
      if (pull.state() == PullRequest.State.OPEN) {
        forge().close(pull.number());
      }
      stop(Deed.PUSHED, tip, mirror.ended());
    } else if (pull.state() == PullRequest.State.CLOSED) {
      stop(Deed.CLOSED, pull.head(), mirror.ended());
    } else {
      return false;
    }
    return true;
  }

  /** A task that has gone on meanwhile hears of it at its next visit. */
  private void stop(Deed deed, CommitId found, Mirror next) {
    locked(team -> {
      Task now = Task.find(team.tx(), task.team(), task.row().name());
      TaskRow row = now.row();
      if (row.progress().equals(progress)) {
        parts
            .transitions()
            .apply(team, now, Authority.SERVER, new Event.Overtaken(deed, mirror.number(), found));
        Lease.cut(team.tx(), row.id());
        parts
            .runs()
            .giveUp(team.tx(), team.ledger(), row.chain(), row.id(), RunView.Status.CANCELLED);
        keep(team.tx(), next);
      } else {
        row(team.tx()).queue(parts.decisions().now());
      }
    });
  }

  private void close(@Nullable PullRequest pull) {
    if (pull != null && pull.state() == PullRequest.State.OPEN) {
      forge().close(pull.number());
    }
    locked(team -> keep(team.tx(), mirror.ended()));
  }

  private void show() {
    String standing = standing();
    String body = text.body(standing);
    String digest = Sha256.hex(body);
    if (digest.equals(mirror.shown())) {
      return;
    }
    if (progress.state() != TaskState.MERGED) {
      forge().setStatus(Objects.requireNonNull(mirror.head()), withoutLeave(), standing);
    }
    // A halt stops everything but the status that tells of it.
    if (!halted) {
      forge().update(mirror.number(), text.title(), body);
    }
    locked(team -> keep(team.tx(), mirror.showing(mirror.green(), digest)));
  }

  /** It is noted first, so that a server that dies here still takes it back. */
  void turnGreen() {
    locked(team -> keep(team.tx(), mirror.showing(true, "")));
    forge()
        .setStatus(task.requireHead(), Check.State.SUCCESS, "A person has approved this commit.");
  }

  void takeBack() {
    forge().setStatus(Objects.requireNonNull(mirror.head()), withoutLeave(), standing());
    locked(team -> keep(team.tx(), mirror.showing(false, "")));
  }

  private Check.State withoutLeave() {
    return halted || progress.state() == TaskState.CANCELLED
        ? Check.State.FAILURE
        : Check.State.PENDING;
  }

  private String standing() {
    if (halted && progress.state() != TaskState.MERGED) {
      return "A halt stops the task.";
    }
    return switch (progress.state()) {
      case READY -> "The task waits for a person's approval.";
      case MERGED -> "The task is merged.";
      case CANCELLED -> "The task is cancelled.";
      case RUNNING, QUEUED ->
          task.flow().step(progress.step()).kind() == Flow.Kind.PUBLISH
              ? "The task is approved, and waits for its last checks."
              : "The task is being worked on.";
      case BLOCKED, LIMITED, QUESTION, HALTED -> "The task has stopped, and waits for a person.";
    };
  }

  private void record(String kind, Mirror next) {
    locked(team -> {
      keep(team.tx(), next);
      team.ledger()
          .append(
              task.row().chain(),
              kind,
              Authority.SERVER,
              Map.of(
                  "pull_request", next.number(),
                  "head", task.requireHead().hex(),
                  "branch", next.branch(task)));
    });
  }

  private void keep(Tx tx, Mirror next) {
    row(tx).keep(claim, next);
    mirror = next;
  }

  private void locked(Consumer<LockedTeam> work) {
    parts
        .database()
        .run(
            task.team().organisation(), tx -> work.accept(parts.decisions().lock(tx, task.team())));
  }

  private PullRequestRow row(Tx tx) {
    return new PullRequestRow(tx, task.team(), task.row().number());
  }
}
