package org.countersign.console.monitoring;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.time.Instant;
import org.countersign.app.monitoring.Monitoring;
import org.countersign.app.people.Caller;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.OperationsTab;
import org.countersign.console.page.Page;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.monitoring.MonitoringStatus;

/** What the operator has switched on, and how it fares. */
@Dependent
@Route(value = Links.OPERATIONS + "/monitoring", layout = Frame.class)
public final class MonitoringPage extends Page {
  private static final long serialVersionUID = 1L;

  private final Monitoring monitoring;

  @Inject
  MonitoringPage(Monitoring monitoring) {
    this.monitoring = monitoring;
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    Live<MonitoringStatus> status = new Live<>("stack", MonitoringPage::draw);
    keepFresh(() -> status.show(monitoring.status(caller)));
    add(
        Boxes.heading(
            t("Monitoring"),
            t(
                "All of this is off until you set it in monitoring.conf and restart the server. With Helm, use the value monitoring.")),
        OperationsTab.MONITORING.bar(),
        status);
    return t("Monitoring");
  }

  private static Component draw(MonitoringStatus status) {
    return Boxes.stack(
        Boxes.panel(
            t("Ledger to a SIEM"),
            Texts.hint(
                t(
                    "Every team's entries, in order and at least once. They hold no texts and no people's names.")),
            status.siem() == null
                ? off("siem_url=https://siem.example.org/ingest")
                : siem(status.siem())),
        Boxes.panel(
            t("Metrics"),
            Texts.hint(t("For Prometheus, on a port of their own.")),
            status.metrics() == null
                ? off("metrics_listen=127.0.0.1:9464")
                : Boxes.row(on(), Texts.code("http://" + status.metrics() + "/metrics"))),
        Boxes.panel(
            t("Traces"),
            Texts.hint(t("One OpenTelemetry trace follows a task through its jobs and runs.")),
            status.traces() == null
                ? off("otlp_url=https://collector.example.org:4318")
                : traces(status.traces())),
        Boxes.panel(
            t("JSON logs"),
            Texts.hint(t("One line for each record, with the ids of its task and run.")),
            status.jsonLogs() ? Boxes.row(on()) : off("log_format=json")));
  }

  private static Component siem(MonitoringStatus.Siem siem) {
    Span state =
        switch (siem.state()) {
          case UP_TO_DATE -> Tone.GOOD.badge(t("Up to date"));
          case BEHIND -> Tone.WARNING.badge(t("Behind"));
          case FAILING -> Tone.BAD.badge(t("Failing"));
        };
    Div facts =
        Boxes.div(
            "facts",
            new Span(t("Entries sent: %s", siem.sent())),
            new Span(t("Entries waiting: %s", siem.waiting())));
    Div box = Boxes.stack(Boxes.row(state, Texts.code(siem.receiver())), facts);
    if (siem.waitingSince() != null) {
      facts.add(when(t("Oldest waiting:"), siem.waitingSince()));
    }
    if (siem.lastSent() != null) {
      facts.add(when(t("Last sent:"), siem.lastSent()));
    }
    if (siem.problem() != null) {
      box.add(Tone.BAD.notice(t("The entries wait, and none is lost."), problem(siem.problem())));
    }
    return box;
  }

  private static Component traces(MonitoringStatus.Traces traces) {
    Div box =
        Boxes.stack(
            Boxes.row(
                traces.problem() == null ? on() : Tone.BAD.badge(t("Failing")),
                Texts.code(traces.collector())),
            Boxes.div(
                "facts",
                new Span(t("Spans sent by this server: %s", traces.sent())),
                new Span(t("Spans dropped: %s", traces.dropped()))));
    if (traces.problem() != null) {
      box.add(problem(traces.problem()));
    }
    return box;
  }

  private static Component problem(String text) {
    return Texts.prose(told(text));
  }

  private static Span when(String label, Instant time) {
    return new Span(new Span(label + " "), Times.of(time));
  }

  private static Span on() {
    return Tone.GOOD.badge(t("On"));
  }

  private static Component off(String example) {
    return Boxes.row(
        Tone.PLAIN.badge(t("Off")), Texts.span("hint", t("To switch it on:")), Texts.code(example));
  }
}
