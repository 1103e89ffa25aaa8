package org.countersign.app.monitoring;

import java.time.Clock;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.countersign.app.store.Database;
import org.countersign.core.monitoring.MonitoringSettings;
import org.countersign.core.monitoring.MonitoringStatus;
import org.countersign.gateway.Uplink;
import org.jspecify.annotations.Nullable;

/**
 * One process's port for metrics and its export of spans, as far as the operator has switched them
 * on.
 */
public final class Telemetry implements AutoCloseable {
  private final Handler counter = new LogCounter();
  private final @Nullable MetricsPort port;
  private final @Nullable Spans spans;

  Telemetry(MonitoringSettings settings, Uplink uplink, String service, Supplier<String> metrics) {
    port = settings.metrics() == null ? null : new MetricsPort(settings.metrics(), metrics);
    spans = settings.traces() == null ? null : Spans.start(uplink, settings.traces(), service);
    Logger.getLogger("").addHandler(counter);
  }

  /** For the gateway's own process, whose role cannot read the installation's figures. */
  public static Telemetry ofGateway(MonitoringSettings settings, Uplink uplink, Database database) {
    Sampled<Boolean> answers = new Sampled<>(Clock.systemUTC(), database::answers);
    return new Telemetry(
        settings,
        uplink,
        "countersign-gateway",
        () ->
            ProcessGauges.of(database)
                .put(Metric.COUNTERSIGN_DATABASE_UP, answers.get().orElse(false) ? 1 : 0)
                .text());
  }

  Optional<MonitoringStatus.Traces> traces() {
    return Optional.ofNullable(spans).map(Spans::status);
  }

  @Override
  public void close() {
    Logger.getLogger("").removeHandler(counter);
    Optional.ofNullable(spans).ifPresent(Spans::close);
    Optional.ofNullable(port).ifPresent(MetricsPort::close);
  }

  private static final class LogCounter extends Handler {
    @Override
    public void publish(LogRecord record) {
      int level = record.getLevel().intValue();
      if (level >= Level.WARNING.intValue()) {
        Metric.COUNTERSIGN_LOG_RECORDS_TOTAL.count(
            level >= Level.SEVERE.intValue() ? Metric.LogLevel.ERROR : Metric.LogLevel.WARNING);
      }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
  }
}
