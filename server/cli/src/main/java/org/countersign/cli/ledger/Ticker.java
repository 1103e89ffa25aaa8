package org.countersign.cli.ledger;

import java.time.Duration;
import java.util.Locale;
import java.util.function.Supplier;
import org.countersign.cli.invocation.Output;

/** Says how far long work has come, once a second. Short work says nothing. */
final class Ticker {
  private static final long PAUSE = Duration.ofSeconds(1).toNanos();

  private final Output output;
  private long last = System.nanoTime();

  Ticker(Output output) {
    this.output = output;
  }

  void tick(Supplier<String> line) {
    long now = System.nanoTime();
    if (now - last >= PAUSE) {
      last = now;
      output.progress(line.get());
    }
  }

  static String entries(long count) {
    return String.format(Locale.ROOT, "%,d %s", count, count == 1 ? "entry" : "entries");
  }
}
