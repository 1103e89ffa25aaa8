package org.countersign.app.notify;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Cuts a connection whose other side answers too slowly for any read to time out. */
public final class Deadline implements AutoCloseable {
  static final int SILENCE_MILLIS = 15_000;
  static final Duration LONGEST = Duration.ofSeconds(45);

  private final CompletableFuture<Boolean> done = new CompletableFuture<>();

  Deadline(Runnable cut) {
    this(LONGEST, cut);
  }

  public Deadline(Duration longest, Runnable cut) {
    var _ = done.completeOnTimeout(false, longest.toSeconds(), TimeUnit.SECONDS).thenRun(cut);
  }

  /** Cuts it now. */
  @Override
  public void close() {
    done.complete(true);
  }
}
