package org.countersign.app.monitoring;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.countersign.app.jobs.Job;
import org.countersign.app.jobs.JobAbandoned;
import org.countersign.app.jobs.JobPostponed;
import org.countersign.app.monitoring.Metric.JobResult;
import org.countersign.app.store.TeamId;
import org.countersign.core.ledger.Chains;
import org.countersign.core.task.RunView;

/** The steps of a task, each told to the metrics, the trace and the log. */
public final class Happenings {
  private static final Logger LOG = Logger.getLogger(Happenings.class.getName());

  private Happenings() {}

  /** The root of a task's trace. It has no length, since a task need never end. */
  public static void submitted(TeamId team, String teamName, UUID task, String id, Instant at) {
    Work work = Work.of(team, task).in(Chains.task(id));
    log(work, "The task %s of %s was submitted.".formatted(id, teamName));
    Spans.offer(new Span(work, null, "task", at, at, false, Map.of("team", teamName)));
  }

  /** Runs the job. */
  public static void job(Job.Kind kind, Job job, Clock clock, Runnable handler) {
    // A schedule fires for years, so each firing is a trace of its own.
    Work owner = Work.of(job.team(), kind == Job.Kind.SCHEDULE ? UUID.randomUUID() : job.owner());
    Work work = owner.part();
    Instant start = clock.instant();
    JobResult result = JobResult.FAILED;
    try {
      result =
          work.call(() -> {
            handler.run();
            return JobResult.DONE;
          });
    } catch (JobPostponed | JobAbandoned later) {
      result = JobResult.PUT_OFF;
      throw later;
    } finally {
      Instant end = clock.instant();
      Metric.COUNTERSIGN_JOBS_ENDED_TOTAL.count(kind, result);
      Metric.COUNTERSIGN_JOB_SECONDS.took(Duration.between(start, end), kind);
      if (result == JobResult.FAILED) {
        log(work, "A %s job failed, and will run again.".formatted(kind.word()));
      }
      boolean ofTask = kind == Job.Kind.TASK || kind == Job.Kind.MERGE;
      Spans.offer(
          new Span(
              work,
              ofTask ? owner.span() : null,
              "job " + kind.word(),
              start,
              end,
              result == JobResult.FAILED,
              Map.of("turn", job.turn(), "result", result.word())));
    }
  }

  /** Once its end is on the ledger, whichever server began it. */
  public static void runEnded(TeamId team, UUID owner, String chain, RunView run) {
    Work work = Work.ofRun(team, owner, run.id()).in(chain);
    Instant end = Objects.requireNonNull(run.endedAt());
    Metric.COUNTERSIGN_RUNS_ENDED_TOTAL.count(run.kind(), run.status());
    Metric.COUNTERSIGN_RUN_SECONDS.took(Duration.between(run.startedAt(), end), run.kind());
    log(work, "A %s run ended: %s.".formatted(run.kind().word(), run.status().word()));
    Spans.offer(
        new Span(
            work,
            work.job(),
            "run " + run.kind().word(),
            run.startedAt(),
            end,
            run.status() != RunView.Status.SUCCEEDED,
            Map.of("status", run.status().word(), "tokens", run.tokens())));
  }

  public static void modelCalled(Work run, Instant start, Instant end, long tokens) {
    Metric.COUNTERSIGN_MODEL_CALL_SECONDS.took(Duration.between(start, end));
    Metric.COUNTERSIGN_MODEL_TOKENS_TOTAL.add((double) tokens);
    Spans.offer(
        new Span(
            run.part(), run.span(), "model call", start, end, false, Map.of("tokens", tokens)));
  }

  /** Only the JSON log shows these, since only it has their ids. */
  private static void log(Work work, String message) {
    var _ =
        work.call(() -> {
          LOG.log(JsonLog.isOn() ? Level.INFO : Level.FINE, message);
          return true;
        });
  }
}
