package org.countersign.app.monitoring;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.countersign.app.jobs.Job;
import org.countersign.core.Named;
import org.countersign.core.task.RunView;
import org.countersign.core.task.TaskState;

/** Every metric. A label's values are an enum's words, so no name or text can get into one. */
@SuppressWarnings("ImmutableEnumChecker") // The list of labels is unmodifiable.
public enum Metric {
  PROCESS_START_TIME_SECONDS(Type.GAUGE, "When the process started."),
  PROCESS_CPU_SECONDS_TOTAL(Type.COUNTER, "Processor time used."),
  PROCESS_RESIDENT_MEMORY_BYTES(Type.GAUGE, "Resident memory."),
  PROCESS_OPEN_FDS(Type.GAUGE, "Open files and sockets."),
  PROCESS_MAX_FDS(Type.GAUGE, "The most files and sockets that may be open."),
  JVM_THREADS_CURRENT(Type.GAUGE, "Live platform threads."),
  JVM_HEAP_USED_BYTES(Type.GAUGE, "Heap in use, garbage included."),
  JVM_HEAP_AFTER_GC_BYTES(Type.GAUGE, "Heap that each pool's last collection left in use."),
  JVM_HEAP_MAX_BYTES(Type.GAUGE, "The most heap."),
  JVM_NONHEAP_USED_BYTES(Type.GAUGE, "Memory for classes and compiled code."),
  JVM_GC_SECONDS_TOTAL(Type.COUNTER, "Time spent collecting garbage."),

  COUNTERSIGN_DISK_USED_BYTES(
      Type.GAUGE, "The size of the files in a part of the home.", Folder.class),
  COUNTERSIGN_DISK_FREE_BYTES(Type.GAUGE, "Free space on the home's file system."),
  COUNTERSIGN_DISK_SIZE_BYTES(Type.GAUGE, "The size of the home's file system."),
  COUNTERSIGN_DATABASE_UP(Type.GAUGE, "1 if the database answered in time."),
  COUNTERSIGN_DATABASE_CONNECTIONS(
      Type.GAUGE, "The pool's connections, and threads that wait for one.", PoolState.class),

  COUNTERSIGN_TASKS(Type.GAUGE, "The installation's tasks.", TaskState.class),
  COUNTERSIGN_OPEN_HALTS(Type.GAUGE, "The installation's open halts, counted once for each team."),
  COUNTERSIGN_JOBS(Type.GAUGE, "The installation's jobs that are due.", JobState.class),
  COUNTERSIGN_JOB_WAIT_SECONDS(Type.GAUGE, "For how long the oldest waiting job has been due."),
  COUNTERSIGN_SIEM_WAITING_ENTRIES(Type.GAUGE, "Ledger entries that the SIEM has not confirmed."),
  COUNTERSIGN_SIEM_WAIT_SECONDS(Type.GAUGE, "The age of the oldest of them."),
  COUNTERSIGN_SIEM_FAILING(Type.GAUGE, "1 if the last attempt for a team failed."),

  COUNTERSIGN_REQUESTS_OPEN(Type.GAUGE, "Requests that are under way."),
  COUNTERSIGN_REQUESTS_TOTAL(
      Type.COUNTER, "Requests to the console and the API.", AnswerResult.class),
  COUNTERSIGN_REQUEST_SECONDS(Type.HISTOGRAM, "How long they took."),
  COUNTERSIGN_JOBS_ENDED_TOTAL(
      Type.COUNTER, "Jobs that this server ran.", Job.Kind.class, JobResult.class),
  COUNTERSIGN_JOB_SECONDS(Type.HISTOGRAM, "How long they took.", Job.Kind.class),
  COUNTERSIGN_RUNS_ENDED_TOTAL(
      Type.COUNTER,
      "Runs whose end this server recorded.",
      RunView.Kind.class,
      RunView.Status.class),
  COUNTERSIGN_RUN_SECONDS(Type.HISTOGRAM, "How long they took.", RunView.Kind.class),
  COUNTERSIGN_LEDGER_STOPS_TOTAL(
      Type.COUNTER, "Refusals because a ledger was altered or rolled back."),

  COUNTERSIGN_EGRESS_DECISIONS_TOTAL(
      Type.COUNTER, "The gateway's decisions on hosts.", EgressResult.class),
  COUNTERSIGN_EGRESS_BYTES_TOTAL(
      Type.COUNTER, "What sandboxes exchanged with allowed hosts.", Direction.class),
  COUNTERSIGN_MODEL_CALLS_TOTAL(
      Type.COUNTER, "Model calls, by what came of them.", CallResult.class),
  COUNTERSIGN_MODEL_CALL_SECONDS(Type.HISTOGRAM, "From a call's reservation to its charge."),
  COUNTERSIGN_MODEL_TOKENS_TOTAL(Type.COUNTER, "Tokens that were charged."),

  COUNTERSIGN_LOG_RECORDS_TOTAL(Type.COUNTER, "Warnings and errors in the log.", LogLevel.class),
  COUNTERSIGN_SPANS_TOTAL(Type.COUNTER, "Spans for the collector.", SpanResult.class);

  enum Type implements Named {
    COUNTER,
    GAUGE,
    HISTOGRAM
  }

  enum Folder implements Named {
    CLONES,
    SNAPSHOTS,
    OTHER_CACHES,
    RUNS,
    STORAGE,
    LOGS
  }

  enum PoolState implements Named {
    BUSY,
    IDLE,
    AWAITED
  }

  enum JobState implements Named {
    WAITING,
    RUNNING
  }

  enum LogLevel implements Named {
    WARNING,
    ERROR
  }

  enum SpanResult implements Named {
    SENT,
    DROPPED
  }

  /** By the HTTP status: below 400, below 500, and the rest. */
  public enum AnswerResult implements Named {
    DONE,
    REFUSED,
    FAILED
  }

  /** One that is put off or has failed runs again. */
  public enum JobResult implements Named {
    DONE,
    PUT_OFF,
    FAILED
  }

  /** What the gateway said to a host. */
  public enum EgressResult implements Named {
    ALLOWED,
    REFUSED
  }

  /** As the sandbox sees it. */
  public enum Direction implements Named {
    SENT,
    RECEIVED
  }

  /** A call is refused by a budget or a bot's limits, and troubled by its provider. */
  public enum CallResult implements Named {
    ANSWERED,
    TROUBLED,
    REFUSED
  }

  final Type type;
  final String help;
  final List<Class<? extends Named>> labels;

  @SafeVarargs
  @SuppressWarnings("varargs") // The array is only copied.
  Metric(Type type, String help, Class<? extends Named>... labels) {
    this.type = type;
    this.help = help;
    this.labels = List.of(labels);
  }

  /** Adds one to a counter. */
  public void count(Named... values) {
    add(1, values);
  }

  public void add(double amount, Named... values) {
    Tallies.add(this, List.of(values), amount);
  }

  /** For a histogram. */
  public void took(Duration time, Named... values) {
    Tallies.observe(this, List.of(values), Math.max(0, time.toNanos() / 1e9));
  }

  String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  /**
   * A label is named by the last word of its type, so that {@code JobState} gives {@code state}.
   */
  static String nameOf(Class<? extends Named> label) {
    return label.getSimpleName().replaceFirst(".*(?=[A-Z])", "").toLowerCase(Locale.ROOT);
  }

  /** Each combination of its labels' values. */
  List<List<Named>> series() {
    List<List<Named>> all = List.of(List.of());
    for (Class<? extends Named> label : labels) {
      all =
          all.stream()
              .flatMap(start ->
                  Stream.of(label.getEnumConstants())
                      .map(
                          value -> Stream.<Named>concat(start.stream(), Stream.of(value)).toList()))
              .toList();
    }
    return all;
  }
}
