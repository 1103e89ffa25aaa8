package org.countersign.app.monitoring;

import jakarta.inject.Inject;
import java.util.List;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.doctor.Checkup;
import org.countersign.app.people.Caller;
import org.countersign.core.doctor.Check;
import org.countersign.core.monitoring.MonitoringStatus;

/** Judges the SIEM's stream and the traces by their last attempts. It sends nothing itself. */
@Service
final class MonitoringCheckup implements Checkup {
  private final Monitoring monitoring;

  @Inject
  MonitoringCheckup(Monitoring monitoring) {
    this.monitoring = monitoring;
  }

  @Override
  public String subject() {
    return "monitoring";
  }

  @Override
  public List<Check> run(Caller operator) {
    MonitoringStatus status = monitoring.status(operator);
    return Stream.concat(
            Stream.ofNullable(status.siem()).map(MonitoringCheckup::of),
            Stream.ofNullable(status.traces()).map(MonitoringCheckup::of))
        .toList();
  }

  static Check of(MonitoringStatus.Siem siem) {
    if (siem.problem() != null) {
      return Check.fail(
          "siem",
          siem.problem(),
          "Check the receiver, and siem_url in monitoring.conf. The entries wait, and none is lost.");
    }
    if (siem.state() == MonitoringStatus.StreamState.BEHIND) {
      return Check.warn(
          "siem",
          "Entries that wait for %s: %d.".formatted(siem.receiver(), siem.waiting()),
          "Look again soon. A new receiver first gets every ledger from its start.");
    }
    return siem.lastSent() == null
        ? Check.notDemonstrated(
            "siem",
            "Nothing has been sent to %s yet.".formatted(siem.receiver()),
            "Look again once a team has done some work.")
        : Check.pass(
            "siem", "Entries that %s has confirmed: %d.".formatted(siem.receiver(), siem.sent()));
  }

  static Check of(MonitoringStatus.Traces traces) {
    if (traces.problem() != null) {
      return Check.warn(
          "traces", traces.problem(), "Check the collector, and otlp_url in monitoring.conf.");
    }
    return traces.sent() == 0
        ? Check.notDemonstrated(
            "traces",
            "Nothing has been sent to %s yet.".formatted(traces.collector()),
            "Look again once a team has done some work.")
        : Check.pass(
            "traces", "Spans that %s has taken: %d.".formatted(traces.collector(), traces.sent()));
  }
}
