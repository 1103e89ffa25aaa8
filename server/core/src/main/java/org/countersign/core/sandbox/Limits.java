package org.countersign.core.sandbox;

import java.time.Duration;
import org.countersign.core.Refusal;
import org.jspecify.annotations.Nullable;

/** What one run may use. Sizes are in bytes, and threads count as processes. */
public record Limits(
    Limit<Duration> timeLimit,
    Limit<Long> memory,
    Limit<Integer> processes,
    Limit<Long> result,
    long logBytes,
    long diskBytes) {
  private static final long MIB = 1L << 20;
  private static final long GIB = 1L << 30;

  /** Room on disk beyond the result, for dependencies and build output. */
  private static final long SCRATCH_BYTES = 16 * GIB;

  public Limits {
    requirePositive("time", timeLimit.value().isPositive());
    requirePositive("memory", memory.value() > 0);
    requirePositive("processes", processes.value() > 0);
    requirePositive("result", result.value() > 0);
    requirePositive("log", logBytes > 0);
    requirePositive("disk", diskBytes > 0);
  }

  /** Null stands for the default: 30 minutes, 4 GiB, 1024 processes, 256 MiB. */
  public static Limits of(
      @Nullable Duration time,
      @Nullable Long memory,
      @Nullable Integer processes,
      @Nullable Long result) {
    Limit<Long> resultLimit = Limit.of(result, 256 * MIB);
    return new Limits(
        Limit.of(time, Duration.ofMinutes(30)),
        Limit.of(memory, 4 * GIB),
        Limit.of(processes, 1024),
        resultLimit,
        8 * MIB,
        Math.min(resultLimit.value(), Long.MAX_VALUE - SCRATCH_BYTES) + SCRATCH_BYTES);
  }

  public static Limits defaults() {
    return of(null, null, null, null);
  }

  public Duration time() {
    return timeLimit.value();
  }

  /** The largest change that a run may hand back. */
  public long resultBytes() {
    return result.value();
  }

  public Limits withLogBytes(long bytes) {
    return new Limits(timeLimit, memory, processes, result, bytes, diskBytes);
  }

  /** Sets how far the writable mounts may grow during the run. */
  public Limits withDiskBytes(long bytes) {
    return new Limits(timeLimit, memory, processes, result, logBytes, bytes);
  }

  private static void requirePositive(String name, boolean positive) {
    if (!positive) {
      throw Refusal.badInput(
          "limit-not-positive",
          "The " + name + " limit is not above zero.",
          "Give a larger one, or leave it out for the default.");
    }
  }
}
