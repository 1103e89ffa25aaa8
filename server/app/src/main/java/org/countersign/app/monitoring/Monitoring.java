package org.countersign.app.monitoring;

import jakarta.inject.Inject;
import java.util.Objects;
import java.util.Optional;
import org.countersign.app.Service;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Operators;
import org.countersign.app.siem.LedgerStream;
import org.countersign.app.store.Database;
import org.countersign.core.monitoring.MonitoringSettings;
import org.countersign.core.monitoring.MonitoringStatus;
import org.countersign.gateway.Uplink;
import org.jspecify.annotations.Nullable;

/** Starts what {@code monitoring.conf} asks for, and shows the operator how it fares. */
@Service
public final class Monitoring {
  public static final String METRICS_TYPE = Scrape.TYPE;

  private final MonitoringSettings settings;
  private final Database database;
  private final Operators operators;
  private final Uplink uplink;
  private final ServerGauges gauges;
  private final LedgerStream stream;
  private volatile @Nullable Telemetry telemetry;

  @Inject
  Monitoring(
      MonitoringSettings settings,
      Database database,
      Operators operators,
      Uplink uplink,
      ServerGauges gauges,
      LedgerStream stream) {
    this.settings = settings;
    this.database = database;
    this.operators = operators;
    this.uplink = uplink;
    this.gauges = gauges;
    this.stream = stream;
  }

  public void start() {
    telemetry = new Telemetry(settings, uplink, "countersign-server", gauges::text);
    stream.start();
  }

  public void stop() {
    stream.stop();
    Optional.ofNullable(telemetry).ifPresent(Telemetry::close);
  }

  public MonitoringStatus status(Caller caller) {
    requireOperator(caller);
    return new MonitoringStatus(
        Objects.toString(settings.metrics(), null),
        settings.jsonLogs(),
        Optional.ofNullable(telemetry).flatMap(Telemetry::traces).orElse(null),
        stream.status().orElse(null));
  }

  /** Those of the server that answers. */
  public String metrics(Caller caller) {
    requireOperator(caller);
    return gauges.text();
  }

  private void requireOperator(Caller caller) {
    database.run(caller.organisation(), tx -> operators.require(tx, caller));
  }
}
