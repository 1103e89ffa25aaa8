package org.countersign.cli.monitoring;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.core.monitoring.MonitoringStatus;
import picocli.CommandLine.Command;

/** {@code monitoring}. */
@Command(
    name = "monitoring",
    description = "Show the metrics, and how the traces and the stream to the SIEM fare.",
    subcommands = {MonitoringCommand.Status.class, MonitoringCommand.Metrics.class})
public final class MonitoringCommand {
  @Command(
      name = "status",
      description =
          "Print what monitoring.conf has switched on. Exits 1 while the SIEM's stream fails or is behind.")
  static final class Status implements Callable<Integer> {
    private final Invocation invocation;

    Status(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      MonitoringStatus status = ApiClient.of(invocation).get("/monitoring", MonitoringStatus.class);
      Output output = invocation.output();
      output.result(status, () -> output.table(rows(status)));
      return status.siem() == null
              || status.siem().state() == MonitoringStatus.StreamState.UP_TO_DATE
          ? 0
          : 1;
    }

    private static List<List<String>> rows(MonitoringStatus status) {
      List<List<String>> rows = new ArrayList<>();
      rows.add(
          List.of(
              "Metrics",
              status.metrics() == null
                  ? "no port of their own"
                  : "http://" + status.metrics() + "/metrics"));
      rows.add(List.of("Logs", status.jsonLogs() ? "json" : "text"));
      MonitoringStatus.Traces traces = status.traces();
      rows.add(
          List.of(
              "Traces",
              traces == null
                  ? "off"
                  : "%s: %s spans sent, %s dropped"
                      .formatted(traces.collector(), traces.sent(), traces.dropped())));
      if (traces != null && traces.problem() != null) {
        rows.add(List.of("", traces.problem()));
      }
      MonitoringStatus.Siem siem = status.siem();
      rows.add(
          List.of(
              "SIEM",
              siem == null
                  ? "off"
                  : "%s: %s; %s entries sent, %s waiting%s"
                      .formatted(
                          siem.receiver(),
                          siem.state().word(),
                          siem.sent(),
                          siem.waiting(),
                          siem.waitingSince() == null ? "" : " since " + siem.waitingSince())));
      if (siem != null && siem.problem() != null) {
        rows.add(List.of("", siem.problem()));
      }
      return rows;
    }
  }

  @Command(
      name = "metrics",
      description = "Print the server's metrics in Prometheus's text format.")
  static final class Metrics implements Callable<Integer> {
    private final Invocation invocation;

    Metrics(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      ApiClient.of(invocation).download("/monitoring/metrics", bytes);
      String text = bytes.toString(UTF_8);
      Output output = invocation.output();
      output.result(Map.of("metrics", text), () -> output.text(text));
      return 0;
    }
  }
}
