package org.countersign.app.doctor;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.core.Refusal;
import org.countersign.core.doctor.SupportBundle.LoggedFault;
import org.jspecify.annotations.Nullable;

/**
 * Remembers where the server last logged warnings and errors. Their messages can quote anything.
 */
@Service
public final class RecentFaults {
  private static final int MOST_FAULTS = 100;
  private static final int MOST_CAUSES = 5;
  private static final int MOST_FRAMES = 12;

  private final Logger product = Logger.getLogger("org.countersign");
  private final Deque<LoggedFault> faults = new ArrayDeque<>();
  private final Handler handler =
      new Handler() {
        @Override
        public void publish(LogRecord record) {
          if (record.getLevel().intValue() >= Level.WARNING.intValue()) {
            add(
                new LoggedFault(
                    record.getInstant(),
                    record.getLevel().getName(),
                    record.getSourceClassName() + "." + record.getSourceMethodName(),
                    trace(record.getThrown())));
          }
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
      };

  public void start() {
    product.addHandler(handler);
  }

  public void stop() {
    product.removeHandler(handler);
  }

  synchronized List<LoggedFault> list() {
    return List.copyOf(faults);
  }

  private synchronized void add(LoggedFault fault) {
    faults.addLast(fault);
    if (faults.size() > MOST_FAULTS) {
      faults.removeFirst();
    }
  }

  private static List<String> trace(@Nullable Throwable thrown) {
    return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
        .limit(MOST_CAUSES)
        .flatMap(cause ->
            Stream.concat(
                Stream.of(
                    cause instanceof Refusal refusal ? refusal.code() : cause.getClass().getName()),
                Stream.of(cause.getStackTrace()).limit(MOST_FRAMES).map(frame -> "  " + frame)))
        .toList();
  }
}
