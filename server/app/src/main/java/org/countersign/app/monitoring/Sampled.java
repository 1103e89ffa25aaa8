package org.countersign.app.monitoring;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A reading that is dear or may hang. It is taken when asked for, by one thread, and kept a while.
 */
final class Sampled<T> {
  private static final Duration FRESH = Duration.ofSeconds(10);

  /** Two such waits are less than the 10 s after which Prometheus gives up. */
  private static final int PATIENCE_SECONDS = 4;

  private final Clock clock;
  private final Supplier<T> reader;
  private @Nullable CompletableFuture<T> reading;
  private volatile Instant taken = Instant.EPOCH;

  Sampled(Clock clock, Supplier<T> reader) {
    this.clock = clock;
    this.reader = reader;
  }

  /** Empty if it failed, or is not there in time. */
  Optional<T> get() {
    try {
      return Optional.of(current().get(PATIENCE_SECONDS, TimeUnit.SECONDS));
    } catch (ExecutionException | TimeoutException e) {
      return Optional.empty();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Optional.empty();
    }
  }

  private synchronized CompletableFuture<T> current() {
    if (reading == null
        || (reading.isDone()
            && Duration.between(taken, clock.instant()).abs().compareTo(FRESH) > 0)) {
      reading =
          CompletableFuture.supplyAsync(this::read, Thread.ofVirtual().name("metrics")::start);
    }
    return reading;
  }

  private T read() {
    try {
      return reader.get();
    } finally {
      taken = clock.instant();
    }
  }
}
