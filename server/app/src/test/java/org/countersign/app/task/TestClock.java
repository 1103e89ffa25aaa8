package org.countersign.app.task;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The real time, which a test can put forward for one thread, so that no lease expires by it. */
public final class TestClock {
  private static final Map<Thread, Duration> AHEAD = new ConcurrentHashMap<>();

  private static final ScopedValue<Runnable> WATCHER = ScopedValue.newInstance();
  static final Clock CLOCK = ((InstantSource) TestClock::now).withZone(ZoneOffset.UTC);

  private TestClock() {}

  private static Instant now() {
    WATCHER.orElse(() -> {}).run();
    return Instant.now().plus(AHEAD.getOrDefault(Thread.currentThread(), Duration.ZERO));
  }

  /** Calls the watcher whenever the work reads the clock in this thread. */
  public static void watched(Runnable watcher, Runnable work) {
    ScopedValue.where(WATCHER, watcher).run(work);
  }

  public static void advance(Thread thread, Duration time) {
    AHEAD.merge(thread, time, Duration::plus);
  }
}
