package org.countersign.app.monitoring;

import jakarta.inject.Inject;
import java.io.File;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.server.Draining;
import org.countersign.app.siem.LedgerStream;
import org.countersign.app.store.Database;
import org.countersign.core.Home;
import org.countersign.core.monitoring.MonitoringStatus;
import org.countersign.core.task.TaskState;
import org.jspecify.annotations.Nullable;

/** A server's metrics: those of its process and its home, and those of the whole installation. */
@Service
final class ServerGauges {
  private static final String JOBS =
      """
      select count(*) filter (where picked), count(*) filter (where not picked), min(since) filter (where not picked)
      from (select picked, coalesce(due, execution_time) as since from directory.run_job
            union all select picked, execution_time from directory.merge_job) jobs
      where picked or since <= ?
      """;

  private record Queue(long running, long waiting, @Nullable OffsetDateTime since) {}

  private record Survey(
      Map<TaskState, Long> tasks, long halts, Queue queue, Optional<MonitoringStatus.Siem> siem) {}

  private final Home home;
  private final Database database;
  private final LedgerStream stream;
  private final Clock clock;
  private final Sampled<Survey> installation;
  private final Sampled<Map<Metric.Folder, Long>> disk;
  private volatile Map<Metric.Folder, Long> lastSizes = Map.of();

  @Inject
  ServerGauges(Home home, Database database, LedgerStream stream, Clock clock) {
    this.home = home;
    this.database = database;
    this.stream = stream;
    this.clock = clock;
    installation = new Sampled<>(clock, this::survey);
    disk = new Sampled<>(clock, () -> lastSizes = DiskUsage.of(home));
  }

  String text() {
    Scrape scrape =
        ProcessGauges.of(database).put(Metric.COUNTERSIGN_REQUESTS_OPEN, Draining.openRequests());
    File root = home.root().toFile();
    scrape.put(Metric.COUNTERSIGN_DISK_FREE_BYTES, (double) root.getUsableSpace());
    scrape.put(Metric.COUNTERSIGN_DISK_SIZE_BYTES, (double) root.getTotalSpace());
    // A large cache takes longer to add up than a scrape may.
    disk.get()
        .orElse(lastSizes)
        .forEach((folder, bytes) ->
            scrape.put(Metric.COUNTERSIGN_DISK_USED_BYTES, bytes.doubleValue(), folder));
    Optional<Survey> survey = installation.get();
    scrape.put(Metric.COUNTERSIGN_DATABASE_UP, survey.isPresent() ? 1 : 0);
    survey.ifPresent(found -> put(found, scrape));
    return scrape.text();
  }

  private void put(Survey survey, Scrape scrape) {
    for (TaskState state : TaskState.values()) {
      scrape.put(
          Metric.COUNTERSIGN_TASKS, survey.tasks().getOrDefault(state, 0L).doubleValue(), state);
    }
    Queue queue = survey.queue();
    scrape
        .put(Metric.COUNTERSIGN_OPEN_HALTS, (double) survey.halts())
        .put(Metric.COUNTERSIGN_JOBS, (double) queue.waiting(), Metric.JobState.WAITING)
        .put(Metric.COUNTERSIGN_JOBS, (double) queue.running(), Metric.JobState.RUNNING)
        .put(
            Metric.COUNTERSIGN_JOB_WAIT_SECONDS,
            age(queue.since() == null ? null : queue.since().toInstant()));
    survey
        .siem()
        .ifPresent(siem ->
            scrape
                .put(Metric.COUNTERSIGN_SIEM_WAITING_ENTRIES, (double) siem.waiting())
                .put(Metric.COUNTERSIGN_SIEM_WAIT_SECONDS, age(siem.waitingSince()))
                .put(Metric.COUNTERSIGN_SIEM_FAILING, siem.problem() == null ? 0 : 1));
  }

  private double age(@Nullable Instant since) {
    return since == null
        ? 0
        : Math.max(0, Duration.between(since, clock.instant()).toMillis() / 1e3);
  }

  private Survey survey() {
    Map<TaskState, Long> tasks = new EnumMap<>(TaskState.class);
    long halts = 0;
    for (UUID organisation : database.organisations()) {
      halts +=
          database.call(
              organisation,
              tx -> {
                tx.list(
                        "select state, count(*) from task group by state",
                        row -> Map.entry(TaskState.valueOf(row.getString(1)), row.getLong(2)))
                    .forEach(found -> tasks.merge(found.getKey(), found.getValue(), Long::sum));
                return tx.one("select count(*) from halt where open", row -> row.getLong(1));
              });
    }
    Queue queue =
        database.inDirectory(tx ->
            tx.one(
                JOBS,
                row ->
                    new Queue(
                        row.getLong(1), row.getLong(2), row.getObject(3, OffsetDateTime.class)),
                clock.instant()));
    return new Survey(tasks, halts, queue, stream.status());
  }
}
