package org.countersign.app.task;

import jakarta.inject.Inject;
import java.io.OutputStream;
import java.time.Clock;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.git.Authorship;
import org.countersign.app.git.Clone;
import org.countersign.app.git.GitBundles;
import org.countersign.app.git.Tree;
import org.countersign.app.keys.TeamKeys;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.people.Caller;
import org.countersign.app.records.Reads;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.team.Repositories;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.flow.Event;
import org.countersign.core.flow.Progress;
import org.countersign.core.handoff.Handed;
import org.countersign.core.records.Read.What;
import org.countersign.core.task.Diff;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.text.ForgeText;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** A task's commits: the server makes and signs them, keeps them, and shows them. */
@Service
public final class TaskCommits {
  /** A reserved domain, so that a forge never credits a commit to somebody's account. */
  private static final String DOMAIN = "@countersign.invalid";

  private static final int SUBJECT_LENGTH = 72;

  private final Database database;
  private final Repositories repositories;
  private final TeamKeys keys;
  private final Clock clock;
  private final Ledger ledger;
  private final Decisions decisions;

  @Inject
  TaskCommits(
      Database database,
      Repositories repositories,
      TeamKeys keys,
      Clock clock,
      Ledger ledger,
      Decisions decisions) {
    this.database = database;
    this.repositories = repositories;
    this.keys = keys;
    this.clock = clock;
    this.ledger = ledger;
    this.decisions = decisions;
  }

  public Diff diff(Caller caller, String team, String id) {
    Task task = withHead(caller, team, id, What.DIFF);
    Progress progress = task.row().progress();
    try (Clone git = open(task)) {
      return git.diff(progress.base(), progress.current());
    }
  }

  /** Refuses now, or returns what writes a git bundle of the head. */
  public Consumer<OutputStream> bundle(Caller caller, String team, String id) {
    Task task = withHead(caller, team, id, What.BUNDLE);
    Progress progress = task.row().progress();
    return out -> {
      try (Clone git = open(task)) {
        git.writeBundle(
            progress.current(),
            progress.base(),
            "refs/heads/countersign/" + task.row().name(),
            out);
      }
    };
  }

  Task withHead(Caller caller, String team, String id, What what) {
    return database.call(
        caller.organisation(),
        tx -> {
          Task task = Task.find(tx, caller, team, id);
          task.row().requireUnerased();
          CommitId head = task.requireHead();
          // Against another base, an approver would see only a part of the change.
          Submitted.requireKnownBase(task.row(), ledger.chain(tx, task.team(), task.row().chain()));
          Reads.note(tx, caller, what, task.team(), task.row().name(), head.hex());
          return task;
        });
  }

  /** For reading. A repository that has moved since is read at its new address. */
  Clone open(Task task) {
    RepositorySpec repository =
        database.call(
            task.team().organisation(),
            tx ->
                decisions
                    .policy(tx, task.reach().map(Reach::owner).orElse(task.team()))
                    .repositories()
                    .stream()
                    .filter(current ->
                        current
                            .name()
                            .equals(
                                task.reach()
                                    .map(Reach::repository)
                                    .orElse(task.row().repository())))
                    .findFirst()
                    .orElseGet(() -> task.repository(tx)));
    return open(task, repository);
  }

  /** The task's repository with its base and head, refilled if the cache has lost them. */
  Clone open(Task task, RepositorySpec repository) {
    Progress progress = task.row().progress();
    Clone git = open(task.team(), task.reach().orElse(null), repository);
    try {
      if (!git.has(progress.base())) {
        git.fetch(repository.branch());
      }
      restore(task, git, progress.base());
      restore(task, git, progress.current());
      return git;
    } catch (RuntimeException e) {
      git.close();
      throw e;
    }
  }

  /** Another team's repository is opened as its owner's, with the owner's credential. */
  Clone open(TeamId team, @Nullable Reach reach, RepositorySpec repository) {
    return reach == null
        ? repositories.open(team, repository)
        : repositories.open(reach.owner(), repository.named(reach.repository()));
  }

  void restore(Task task, Clone git, CommitId commit) {
    if (git.has(commit)) {
      return;
    }
    database.run(
        task.team().organisation(), tx -> StoredCommits.restore(tx, task.row().id(), git, commit));
    if (!git.has(commit)) {
      throw Refusal.refused(
          "commit-lost",
          "The remote's history no longer has the commit %s that this task builds on."
              .formatted(commit),
          "Submit the brief again.");
    }
  }

  /**
   * One round of work, as the only commit on its base. The message holds none of the worker's
   * words, which would reach the reviewer and a forge's keywords that way.
   */
  CommitId commitWork(Task task, Clone git, Tree tree, CommitId base, String bot) {
    return commit(task, git, tree, List.of(base), bot, subject("", task) + trailer(task));
  }

  /** A peer's files, as the first round's work. Its commit's message and author are left behind. */
  Optional<Event.Result> takeGiven(Task task, Clone git) {
    if (!task.awaitsGiven()) {
      return Optional.empty();
    }
    Handed handed = task.row().handed().orElseThrow();
    CommitId theirs = Objects.requireNonNull(handed.given()).commit();
    restore(task, git, theirs);
    CommitId head =
        commitWork(
            task,
            git,
            GitBundles.treeOf(git, theirs),
            task.row().progress().base(),
            handed.author());
    String summary =
        "The files are those of the commit %s, which the peer %s has returned."
            .formatted(theirs.shortId(), handed.peer());
    return Optional.of(
        new Event.Worked(handed.author(), Event.Worked.Status.DONE, head, summary, List.of()));
  }

  CommitId commitMerge(Task task, Clone git, Tree tree, CommitId tip, CommitId head) {
    String message = subject("Merge " + task.row().name() + ": ", task) + trailer(task);
    return commit(task, git, tree, List.of(tip, head), "countersign", message);
  }

  /** The commit is durable when this returns, before anything refers to it. */
  private CommitId commit(
      Task task, Clone git, Tree tree, List<CommitId> parents, String author, String message) {
    Authorship by =
        new Authorship(
            author, author + DOMAIN, "countersign", "countersign" + DOMAIN, clock.instant());
    return database.call(
        task.team().organisation(),
        tx -> {
          Function<byte[], String> signer = keys.commitSigner(tx, task.team());
          CommitId commit = git.commit(tree, parents, by, message, signer);
          StoredCommits.keep(tx, task.row().id(), git, commit, parents);
          return commit;
        });
  }

  private String subject(String prefix, Task task) {
    String first = task.row().objective().strip().lines().findFirst().orElse("");
    boolean onForge = database.call(task.team().organisation(), task::repository).forge() != null;
    return Printable.clip(
            prefix + (onForge ? ForgeText.line(first) : Printable.line(first)), SUBJECT_LENGTH)
        + "\n\n";
  }

  /** For the commit that a forge makes. */
  String mergeMessage(Task task) {
    return subject(task.row().name() + ": ", task)
        + trailer(task)
        + "Countersign-Approved: "
        + task.requireHead();
  }

  private static String trailer(Task task) {
    return "Countersign-Task: " + task.row().name() + "\n";
  }
}
