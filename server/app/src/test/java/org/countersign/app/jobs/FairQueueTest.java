package org.countersign.app.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.TestDatabase;
import org.countersign.core.queue.Priority;
import org.countersign.core.serving.RunnerSettings;
import org.countersign.core.task.QueueWait;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Servers on one database, which is their own, since they run every job in it. */
class FairQueueTest {
  private static final Database DATABASE = new Database(TestDatabase.start());
  private static final Clock CLOCK = Clock.systemUTC();

  /** A job that has started, and runs until the test ends it. */
  private record Run(Jobs server, Job job, CompletableFuture<Void> end) {}

  private final BlockingQueue<Run> started = new LinkedBlockingQueue<>();
  private final List<Jobs> servers = new ArrayList<>();
  private final TeamId busy = newTeam();
  private final TeamId quiet = newTeam();
  private RunQueue queue;

  @AfterEach
  void stop() {
    servers.forEach(Jobs::stop);
    sql("delete from directory.run_job");
  }

  @AfterAll
  static void close() {
    DATABASE.close();
  }

  @Test
  void aFloodOfOneTeamLetsAnotherGoNext() throws InterruptedException {
    places(2, 2);
    IntStream.range(0, 100).forEach(_ -> add(busy, 1));
    Jobs one = server(this::hold);
    server(this::hold);
    Run first = next();
    next();
    Job late = new Job(quiet, UUID.randomUUID(), 1);
    DATABASE.inDirectory(tx -> {
      one.queue(tx, Job.Kind.TASK, late);
      return true;
    });
    assertThat(waiting(late)).contains(QueueWait.forInstallation());
    Job secondStep = add(busy, 2);

    first.end().complete(null);
    Run run = next();
    assertThat(run.job()).isEqualTo(late);
    run.end().complete(null);
    assertThat(next().job()).isEqualTo(secondStep);
  }

  @Test
  void aPriorityOrdersItsOwnTeamsJobsAndNoOthers() throws InterruptedException {
    places(2, 2);
    Job low = add(busy, 2);
    Job normal = add(busy, 1);
    IntStream.range(0, 3).forEach(_ -> rank(add(busy, 2), Priority.LOW));
    Job high = add(busy, 1);
    Job other = add(quiet, 1);
    rank(low, Priority.LOW);
    rank(high, Priority.HIGH);
    rank(other, Priority.LOW);
    server(this::hold);

    List<Run> first = List.of(next(), next());
    assertThat(first).extracting(Run::job).containsExactlyInAnyOrder(high, other);
    first.getFirst().end().complete(null);
    Run third = next();
    assertThat(third.job()).isEqualTo(normal);
    third.end().complete(null);
    assertThat(next().job()).isEqualTo(low);
  }

  @Test
  void withOnePlaceTeamsTakeTurns() throws InterruptedException {
    places(1, 1);
    IntStream.range(0, 3).forEach(_ -> add(busy, 1));
    IntStream.range(0, 3).forEach(_ -> add(quiet, 1));
    server(this::hold);
    for (TeamId team : List.of(busy, quiet, busy, quiet, busy, quiet)) {
      Run run = next();
      assertThat(run.job().team()).isEqualTo(team);
      run.end().complete(null);
    }
  }

  @Test
  void twoServersKeepTheLimitsTogetherAndRunEachJobOnce() throws InterruptedException {
    places(12, 9);
    limit(busy, 100);
    limit(quiet, 2);
    TeamId third = newTeam();
    Map<TeamId, AtomicInteger> going =
        Map.of(busy, new AtomicInteger(), quiet, new AtomicInteger(), third, new AtomicInteger());
    Map<TeamId, Integer> most = new ConcurrentHashMap<>();
    AtomicInteger all = new AtomicInteger();
    AtomicInteger mostOfAll = new AtomicInteger();
    List<Job> done = new CopyOnWriteArrayList<>();
    List<Job> jobs = new ArrayList<>();
    Map.of(busy, 90, quiet, 10, third, 20)
        .forEach((team, count) -> IntStream.range(0, count).forEach(_ -> jobs.add(add(team, 1))));
    CountDownLatch left = new CountDownLatch(jobs.size());
    CompletableFuture<Void> full = new CompletableFuture<>();
    BiConsumer<Jobs, Job> work =
        (server, job) -> {
          most.merge(job.team(), going.get(job.team()).incrementAndGet(), Math::max);
          if (mostOfAll.accumulateAndGet(all.incrementAndGet(), Math::max) == 12) {
            full.complete(null);
          }
          until(full, server);
          LockSupport.parkNanos(Duration.ofMillis(40).toNanos());
          all.decrementAndGet();
          going.get(job.team()).decrementAndGet();
          done.add(job);
          left.countDown();
        };
    server(work);
    server(work);

    assertThat(left.await(60, TimeUnit.SECONDS)).isTrue();
    assertThat(done).containsExactlyInAnyOrderElementsOf(jobs);
    assertThat(mostOfAll).hasValue(12);
    assertThat(most.get(busy)).isLessThanOrEqualTo(9);
    assertThat(most.get(quiet)).isEqualTo(2);
  }

  @Test
  void admissionsTakeTurns() throws Exception {
    places(1, 1);
    add(busy, 1);
    CompletableFuture<Integer> second =
        DATABASE.inDirectory(tx -> {
          assertThat(queue.admit(tx)).isOne();
          // It goes first, and is not the row that this transaction has locked.
          add(busy, 2);
          var other = CompletableFuture.supplyAsync(() -> DATABASE.inDirectory(queue::admit));
          LockSupport.parkNanos(Duration.ofMillis(300).toNanos());
          return other;
        });
    assertThat(second.get(10, TimeUnit.SECONDS)).isZero();
  }

  @Test
  void oneServerHasAThreadForEachPlace() throws InterruptedException {
    places(20, 20);
    IntStream.range(0, 20).forEach(_ -> add(busy, 1));
    server(this::hold);
    for (int i = 0; i < 20; i++) {
      next();
    }
  }

  @Test
  void aJobThatIsDueLaterOrHasFailedTakesNoPlace() throws InterruptedException {
    places(1, 1);
    Job parked = add(busy, 2, CLOCK.instant().plusSeconds(3600));
    Job failing = add(busy, 2);
    Job healthy = add(busy, 1);
    server(this::hold);
    Run run = next();
    assertThat(run.job()).isEqualTo(failing);
    assertThat(waiting(parked)).isEmpty();
    assertThat(waiting(healthy)).contains(QueueWait.forTeam(1, 1));

    run.end().completeExceptionally(new IllegalStateException("This job is meant to fail."));
    run = next();
    assertThat(run.job()).isEqualTo(healthy);
    run.end().complete(null);
    assertThat(next().job()).isEqualTo(failing);
  }

  @Test
  void aDeadServersJobKeepsItsPlaceUntilItHasRunAgain() throws InterruptedException {
    places(1, 1);
    Job lost = add(busy, 1);
    DATABASE.inDirectory(queue::admit);
    sql(
        "update directory.run_job set picked = true, picked_by = 'dead', last_heartbeat = now() - interval '1 minute'");
    Job other = add(quiet, 1);
    assertThat(DATABASE.inDirectory(queue::admit)).isZero();

    server(this::hold);
    Run again = next();
    assertThat(again.job()).isEqualTo(lost);
    again.end().complete(null);
    assertThat(next().job()).isEqualTo(other);
  }

  @Test
  void aJobThatAnEarlierReleaseQueuesRunsAndCounts() throws InterruptedException {
    places(2, 1);
    Job old = new Job(busy, UUID.randomUUID(), 1);
    sql(
        "insert into directory.run_job (task_name, task_instance, execution_time, picked, version) values ('task', ?, now(), false, 1)",
        old.id());
    Job fresh = add(busy, 1);
    server(this::hold);
    assertThat(next().job()).isEqualTo(old);
    assertThat(waiting(fresh)).contains(QueueWait.forTeam(1, 1));
  }

  @Test
  void aServerThatStopsHandsItsJobOverBeforeAnyHeartbeatIsMissed() throws InterruptedException {
    places(1, 1);
    Job job = add(busy, 1);
    add(quiet, 1);
    Jobs leaving = server(this::hold);
    assertThat(next().job()).isEqualTo(job);
    Jobs staying = server(this::hold);

    leaving.stop();

    Run again = next();
    assertThat(again.server()).isSameAs(staying);
    assertThat(again.job()).isEqualTo(job);
  }

  @Test
  void aJobThatIgnoresTheStopIsHandedOverToo() throws InterruptedException {
    places(1, 1);
    Job job = add(busy, 1);
    Jobs leaving =
        server((server, taken) -> {
          Run run = new Run(server, taken, new CompletableFuture<>());
          started.add(run);
          run.end().join();
        });
    Run stuck = next();
    try {
      leaving.stop();
      server(this::hold);
      assertThat(next().job()).isEqualTo(job);
    } finally {
      stuck.end().complete(null);
    }
  }

  /** If any step waited for a tick, twenty would take ten seconds or more. */
  @Test
  void stepsFollowAtOnceWhileTenThousandWait() throws InterruptedException {
    places(8, 1);
    sql(
        """
        insert into directory.run_job (task_name, task_instance, execution_time, due, picked, version)
        select 'task', ? || gen_random_uuid() || '/1', '9999-01-01', now(), false, 1 from generate_series(1, 10000)
        """,
        busy.organisation() + "/" + busy.team() + "/");
    CountDownLatch steps = new CountDownLatch(20);
    Job first = add(quiet, 1);
    server((server, job) -> {
      if (!job.owner().equals(first.owner())) {
        hold(server, job);
      } else if (job.turn() <= 20) {
        DATABASE.inDirectory(tx -> {
          server.queue(tx, Job.Kind.TASK, new Job(quiet, job.owner(), job.turn() + 1));
          return true;
        });
        steps.countDown();
      }
    });
    assertThat(steps.await(5, TimeUnit.SECONDS)).isTrue();
  }

  private void places(int all, int perTeam) {
    String text = "parallel_runs = %d\nparallel_runs_per_team = %d".formatted(all, perTeam);
    queue = new RunQueue(RunnerSettings.parse(text, "runner.conf"), CLOCK);
  }

  private Jobs server(BiConsumer<Jobs, Job> work) {
    Jobs server = new Jobs(DATABASE, queue, CLOCK, Duration.ofMillis(300));
    servers.add(server);
    server.start(Map.of(Job.Kind.TASK, job -> work.accept(server, job)));
    return server;
  }

  private void hold(Jobs server, Job job) {
    Run run = new Run(server, job, new CompletableFuture<>());
    started.add(run);
    until(run.end(), server);
  }

  private static void until(CompletableFuture<Void> end, Jobs server) {
    while (!end.isDone()) {
      if (server.isStopping()) {
        throw new JobAbandoned("The server is stopping.");
      }
      LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
    }
    end.join();
  }

  /** Gives up well before a dead server's job would run again. */
  private void rank(Job job, Priority priority) {
    DATABASE.inDirectory(tx -> {
      queue.rank(tx, job.owner(), priority);
      return true;
    });
  }

  private Run next() throws InterruptedException {
    Run run = started.poll(10, TimeUnit.SECONDS);
    assertThat(run).as("a job has started").isNotNull();
    return run;
  }

  private Job add(TeamId team, int turn) {
    return add(team, turn, CLOCK.instant());
  }

  private Job add(TeamId team, int turn, Instant due) {
    Job job = new Job(team, UUID.randomUUID(), turn);
    return DATABASE.inDirectory(tx -> {
      queue.add(tx, Job.Kind.TASK, job, due);
      return job;
    });
  }

  private void limit(TeamId team, int most) {
    DATABASE.inDirectory(tx -> {
      queue.limit(tx, team, most);
      return true;
    });
  }

  private Optional<QueueWait> waiting(Job job) {
    return DATABASE.inDirectory(tx -> queue.waiting(tx, job.owner()));
  }

  private static void sql(String statement, Object... parameters) {
    DATABASE.inDirectory(tx -> tx.update(statement, parameters));
  }

  private static TeamId newTeam() {
    return new TeamId(UUID.randomUUID(), UUID.randomUUID());
  }
}
