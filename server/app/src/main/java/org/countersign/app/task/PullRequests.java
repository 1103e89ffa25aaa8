package org.countersign.app.task;

import jakarta.inject.Inject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.forge.Forges;
import org.countersign.app.jobs.Chore;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.run.RunRecords;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Authority;
import org.countersign.core.flow.Progress;
import org.countersign.core.ledger.Chains;
import org.countersign.core.task.TaskState;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each task's pull request in step with it: at once when the task has changed, and now and
 * then for what people do on the forge. A merge's jobs take their {@link ForgeVisit} here too.
 */
@Service
public final class PullRequests {
  static final String OPENED = "pull-request-opened";
  static final String UPDATED = "pull-request-updated";
  static final String FAILED = "pull-request-failed";

  private static final Duration ROUND = Duration.ofSeconds(15);
  private static final Duration CLAIM = Duration.ofMinutes(5);

  /** A hundred open pull requests then take a quarter of GitHub's 5,000 requests an hour. */
  private static final Duration IDLE = Duration.ofMinutes(5);

  private static final int MOST_DOUBLINGS = 6;
  private static final int AT_ONCE = 4;

  private record Key(TeamId team, int task) {}

  private final Chore chore = new Chore("pull-requests");

  /** One forge that hangs should not keep a halt from another. */
  private final ExecutorService visitors =
      Executors.newFixedThreadPool(AT_ONCE, Thread.ofVirtual().name("pull-request").factory());

  private final Set<Key> waiting = ConcurrentHashMap.newKeySet();
  private final ForgeVisit.Parts parts;
  private final Database database;
  private final Decisions decisions;
  private volatile boolean running;

  @Inject
  PullRequests(
      Database database,
      Decisions decisions,
      Ledger ledger,
      Forges forges,
      TaskCommits commits,
      HaltedTasks halts,
      Transitions transitions,
      RunRecords runs) {
    this.database = database;
    this.decisions = decisions;
    parts =
        new ForgeVisit.Parts(
            database, decisions, ledger, forges, commits, halts, transitions, runs);
  }

  public void start() {
    running = true;
    chore.repeat(
        ROUND,
        ROUND,
        () -> database.organisations().forEach(each -> due(each).forEach(this::wake)));
  }

  public synchronized void stop() {
    running = false;
    chore.stop();
    visitors.shutdownNow();
  }

  /** In the transaction that changes the task. */
  void follow(Tx tx, Task task, Progress before) {
    PullRequestRow row = new PullRequestRow(tx, task.team(), task.row().number());
    if (task.row().progress().state() == TaskState.READY
        && before.held() == null
        && task.flow().publishes()
        && task.repository(tx).forge() != null) {
      row.create();
    }
    if (row.queue(decisions.now())) {
      tx.afterCommit(() -> wake(new Key(task.team(), row.task())));
    }
  }

  /** For a webhook. It waits for the timer's round, so no number of calls makes more requests. */
  public static void lookSoon(Tx tx, TeamId team, long pullRequest, Instant now) {
    PullRequestRow.queueFollowed(tx, team, pullRequest, now);
  }

  /** What the timer does for one organisation, but in this thread. */
  void visitDue(UUID organisation) {
    due(organisation).forEach(this::visit);
  }

  private List<Key> due(UUID organisation) {
    return database.call(
        organisation,
        tx ->
            PullRequestRow.due(tx, decisions.now()).stream()
                .map(row -> new Key(row.team(), row.task()))
                .toList());
  }

  private synchronized void wake(Key key) {
    if (running && waiting.add(key)) {
      visitors.execute(() -> {
        waiting.remove(key);
        chore.attempt(() -> visit(key));
      });
    }
  }

  private void visit(Key key) {
    try {
      var _ = claimed(key, UUID.randomUUID(), true, ForgeVisit::keepUp);
    } catch (Refusal recorded) {
      // It is on the task's chain, and the row is due again.
    }
  }

  /**
   * For a merge's job, which takes over from an earlier job of its task that died. Empty while the
   * timer is at the forge.
   */
  <T> Optional<T> during(Task task, Function<ForgeVisit, T> work) {
    database.run(
        task.team().organisation(),
        tx -> new PullRequestRow(tx, task.team(), task.row().number()).create());
    return claimed(new Key(task.team(), task.row().number()), task.row().id(), false, work);
  }

  private <T> Optional<T> claimed(
      Key key, UUID claim, boolean whole, Function<ForgeVisit, T> work) {
    Instant now = decisions.now();
    if (!database.call(
        key.team().organisation(), tx -> row(tx, key).claim(claim, now, now.plus(CLAIM)))) {
      return Optional.empty();
    }
    if (whole) {
      database.run(key.team().organisation(), tx -> row(tx, key).unqueue());
    }
    try {
      Optional<ForgeVisit> visit = ForgeVisit.begin(parts, key.team(), key.task(), claim);
      Optional<T> result = visit.map(work);
      Instant next = visit.filter(ForgeVisit::wantsAnother).map(_ -> now.plus(IDLE)).orElse(null);
      database.run(key.team().organisation(), tx -> release(tx, key, claim, 0, next));
      return result;
    } catch (Refusal refusal) {
      database.run(key.team().organisation(), tx -> failed(tx, key, claim, refusal));
      throw refusal;
    }
  }

  /** Only the first failure in a row is recorded, so that an outage does not fill the ledger. */
  private void failed(Tx tx, Key key, UUID claim, Refusal refusal) {
    LockedTeam team = decisions.lock(tx, key.team());
    int failures = row(tx, key).failures();
    if (failures == 0) {
      team.ledger()
          .append(
              Chains.task("T-" + key.task()),
              FAILED,
              Authority.SERVER,
              Map.of("code", refusal.code()),
              Map.of("reason", Printable.storable(refusal.getMessage())));
    }
    Duration pause = ROUND.multipliedBy(1L << Math.min(failures, MOST_DOUBLINGS));
    release(tx, key, claim, failures + 1, decisions.now().plus(pause));
  }

  private void release(Tx tx, Key key, UUID claim, int failures, @Nullable Instant next) {
    if (row(tx, key).release(claim, failures, next, decisions.now())) {
      tx.afterCommit(() -> wake(key));
    }
  }

  private static PullRequestRow row(Tx tx, Key key) {
    return new PullRequestRow(tx, key.team(), key.task());
  }
}
