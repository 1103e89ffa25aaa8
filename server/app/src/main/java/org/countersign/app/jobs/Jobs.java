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
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.countersign.app.Service;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;

/** The queue. A job whose server died, or that threw, is run again. */
@Service
public final class Jobs {
  private static final Duration HEARTBEAT = Duration.ofSeconds(3);
  private static final int MISSED_HEARTBEATS = 5;
  private static final Duration RETRY_AFTER = Duration.ofSeconds(3);

  private final Map<Job.Lane, Scheduler> schedulers = new ConcurrentHashMap<>();
  private final Database database;
  private final Clock clock;
  private volatile boolean stopping;

  @Inject
  Jobs(Database database, Clock clock) {
    this.database = database;
    this.clock = clock;
  }

  public void queue(Tx tx, Job.Kind kind, Job job) {
    queue(tx, kind, job, clock.instant());
  }

  /** Writes the scheduler's row itself, since its client would use a transaction of its own. */
  public void queue(Tx tx, Job.Kind kind, Job job, Instant due) {
    tx.update(
        "insert into %s (task_name, task_instance, execution_time, picked, version) values (?, ?, ?, false, 1)"
            .formatted(kind.lane.table),
        kind.word(),
        job.id(),
        due);
    tx.afterCommit(() -> {
      Scheduler scheduler = schedulers.get(kind.lane);
      if (scheduler != null) {
        scheduler.triggerCheckForDueExecutions();
      }
    });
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
              .threads(lane.threads)
              .jdbcCustomization(new PostgreSqlJdbcCustomization(false, false))
              // The default is the host's name, which takes a DNS query.
              .schedulerName(new SchedulerName.Fixed(UUID.randomUUID().toString()))
              .clock(clock::instant)
              .pollingInterval(Duration.ofSeconds(1))
              .heartbeatInterval(HEARTBEAT)
              .missedHeartbeatsLimit(MISSED_HEARTBEATS)
              .shutdownMaxWait(Duration.ofSeconds(5))
              .build();
      schedulers.put(lane, scheduler);
      scheduler.start();
    }
  }

  private Task<Void> task(Job.Kind kind, Consumer<Job> handler) {
    return Tasks.custom(kind.word(), Void.class)
        .onFailure((failed, job) -> job.reschedule(failed, clock.instant().plus(RETRY_AFTER)))
        .execute((instance, _) -> {
          try {
            handler.accept(Job.parse(instance.getId()));
            return (_, job) -> job.remove();
          } catch (JobPostponed | JobAbandoned later) {
            return (ended, job) -> job.reschedule(ended, clock.instant());
          }
        });
  }

  /** Long work asks this, and gives up so that the next start takes it up again. */
  public boolean isStopping() {
    return stopping;
  }

  public void stop() {
    stopping = true;
    schedulers.values().forEach(Scheduler::stop);
    schedulers.clear();
  }
}
