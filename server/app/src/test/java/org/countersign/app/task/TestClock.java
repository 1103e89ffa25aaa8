package org.countersign.app.task;
import java.time.Duration;
import java.time.Instant;
import java.time.Clock;
import java.util.concurrent.atomic.AtomicLong;
import java.time.ZoneOffset;
import java.time.InstantSource;

/** The real time, which a test can put forward. */
public final class TestClock {
  private static final AtomicLong AHEAD = new AtomicLong();

  static final Clock CLOCK = ((InstantSource) () -> Instant.now().plusSeconds(AHEAD.get())).withZone(ZoneOffset.UTC);

  private TestClock() {}

  public static void advance(Duration time) {
    AHEAD.addAndGet(time.toSeconds());
  }
}
