package org.countersign.app.jobs;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.SchedulerName;
import com.github.kagkarlsson.scheduler.jdbc.PostgreSqlJdbcCustomization;
import com.github.kagkarlsson.scheduler.task.Task;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.countersign.app.Service;
import org.countersign.app.monitoring.Happenings;
import org.countersign.app.store.Database;
import org.countersign.app.store.StoreException;
import org.countersign.app.store.Tx;
import org.jspecify.annotations.Nullable;

/**
 * The queue. A job whose server died, or that threw, is run again. Run jobs wait for a place in the
 * {@link RunQueue} first.
 */
@Service
public final class Jobs {
  private static final Logger LOG = Logger.getLogger(Jobs.class.getName());
  private static final Duration HEARTBEAT = Duration.ofSeconds(3);
  private static final int MISSED_HEARTBEATS = 5;
  private static final Duration RETRY_AFTER = Duration.ofSeconds(3);
  private static final int MERGE_THREADS = 4;

  /** How long a stop waits for a job before it interrupts it, and again before it gives it away. */
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final Map<Job.Lane, Scheduler> schedulers = new ConcurrentHashMap<>();
  // The scheduler's default is the host's name, which takes a DNS query.
  private final String name = UUID.randomUUID().toString();
  private final Database database;
  private final RunQueue runs;
  private final Clock clock;
  private final Duration patience;
  private volatile @Nullable Dispatcher dispatcher;
  private volatile boolean stopping;

  @Inject
  Jobs(Database database, RunQueue runs, Clock clock) {
    this(database, runs, clock, PATIENCE);
  }

  Jobs(Database database, RunQueue runs, Clock clock, Duration patience) {
    this.patience = patience;
    this.database = database;
    this.runs = runs;
    this.clock = clock;
  }

  public void queue(Tx tx, Job.Kind kind, Job job) {
    queue(tx, kind, job, clock.instant());
  }

  /** Writes the scheduler's row itself, since its client would use a transaction of its own. */
  public void queue(Tx tx, Job.Kind kind, Job job, Instant due) {
    switch (kind.lane) {
      case RUNS -> {
        runs.add(tx, kind, job, due);
        tx.afterCommit(this::dispatch);
      }
      case MERGES -> {
        tx.update(
            "insert into directory.merge_job (task_name, task_instance, execution_time, picked, version) values (?, ?, ?, false, 1)",
            kind.word(),
            job.id(),
            due);
        tx.afterCommit(() -> poll(kind.lane));
      }
    }
  }

  private void dispatch() {
    Optional.ofNullable(dispatcher).ifPresent(Dispatcher::wake);
  }

  private void poll(Job.Lane lane) {
    Optional.ofNullable(schedulers.get(lane)).ifPresent(Scheduler::triggerCheckForDueExecutions);
  }

  public void start(Map<Job.Kind, Consumer<Job>> handlers) {
    stopping = false;
    for (Job.Lane lane : Job.Lane.values()) {
      List<Task<?>> tasks = new ArrayList<>();
      handlers.forEach((kind, handler) -> {
        if (kind.lane == lane) {
          tasks.add(task(kind, handler));
        }
      });
      Scheduler scheduler =
          Scheduler.create(database.connections(), tasks)
              .tableName(lane.table)
              // One server may be the only one that is left.
              .threads(lane == Job.Lane.RUNS ? runs.capacity() : MERGE_THREADS)
              .jdbcCustomization(new PostgreSqlJdbcCustomization(false, false))
              .schedulerName(new SchedulerName.Fixed(name))
              .clock(clock::instant)
              .pollingInterval(Duration.ofSeconds(1))
              .heartbeatInterval(HEARTBEAT)
              .missedHeartbeatsLimit(MISSED_HEARTBEATS)
              .shutdownMaxWait(patience)
              .build();
      schedulers.put(lane, scheduler);
      scheduler.start();
    }
    Dispatcher started = new Dispatcher(database, runs, () -> poll(Job.Lane.RUNS));
    dispatcher = started;
    started.start();
  }

  private Task<Void> task(Job.Kind kind, Consumer<Job> handler) {
    return Tasks.custom(kind.word(), Void.class)
        .onFailure((failed, job) -> {
          job.reschedule(failed, clock.instant().plus(stopping ? Duration.ZERO : RETRY_AFTER));
          dispatch();
        })
        .execute((instance, _) -> {
          try {
            Job due = Job.parse(instance.getId());
            Happenings.job(kind, due, clock, () -> handler.accept(due));
            return (_, job) -> {
              job.remove();
              dispatch();
            };
          } catch (JobPostponed | JobAbandoned later) {
            return (ended, job) -> job.reschedule(ended, clock.instant());
          } finally {
            // A stop's interrupt has done its work, and could keep the pool from giving a
            // connection.
            var _ = Thread.interrupted();
          }
        });
  }

  /** Long work asks this, and gives up so that another server or the next start takes it up. */
  public boolean isStopping() {
    return stopping;
  }

  /** When it returns, this server holds no job. Each keeps its place, for whoever runs it next. */
  public void stop() {
    // First, or this server would take again what its own jobs give up.
    schedulers.values().forEach(Scheduler::pause);
    stopping = true;
    Optional.ofNullable(dispatcher).ifPresent(Dispatcher::stop);
    try (ExecutorService lanes = Executors.newVirtualThreadPerTaskExecutor()) {
      schedulers.forEach((lane, scheduler) ->
          lanes.execute(() -> {
            scheduler.stop();
            handOver(lane);
          }));
    }
    schedulers.clear();
  }

  /** The jobs that have not given up. Their leases fence them off once another server has begun. */
  private void handOver(Job.Lane lane) {
    String sql =
        "update %s set picked = false, picked_by = null, last_heartbeat = null, version = version + 1 where picked and picked_by = ?"
            .formatted(lane.table);
    try {
      var _ = database.inDirectory(tx -> tx.update(sql, name));
    } catch (StoreException e) {
      LOG.log(
          Level.WARNING,
          "Cannot hand jobs over. They run again once their heartbeats are missed.",
          e);
    }
  }
}
