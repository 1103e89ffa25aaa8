package org.countersign.console.ledger;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.progressbar.ProgressBar;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.countersign.app.audit.Audits;
import org.countersign.app.people.Caller;
import org.countersign.app.team.Teams;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Failures;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Page;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.console.page.Words;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.request.AuditReport;

/** Runs {@code ledger audit}, which can take minutes, and shows its report. */
@Dependent
@Route(value = "teams/:team/audit", layout = Frame.class)
public final class AuditPage extends Page {
  private static final long serialVersionUID = 1L;

  private final Audits audits;
  private final Teams teams;

  @Inject
  AuditPage(Audits audits, Teams teams) {
    this.teams = teams;
    this.audits = audits;
    addClassName("narrow");
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    String team = teams.get(caller, parameter(event, "team")).name();
    AtomicBoolean open = new AtomicBoolean(true);
    addDetachListener(_ -> open.set(false));
    FutureTask<AuditReport> audit =
        new FutureTask<>(() -> audits.of(caller, team, open::get).orElseThrow());
    Thread.ofVirtual().name("audit").start(audit);
    ProgressBar bar = new ProgressBar();
    bar.setIndeterminate(true);
    bar.getElement().setAttribute("aria-label", t("Audit"));
    Div waiting =
        Boxes.div("stack tight", Texts.hint("Checking each entry, some thousands a second."), bar);
    add(
        Boxes.heading(
            "Audit",
            "Checks the ledger, compares the tables with it, and judges each instrument. It spends nothing."),
        waiting);
    keepFresh(() -> {
      if (audit.isDone() && waiting.isVisible()) {
        waiting.setVisible(false);
        if (audit.state() == Future.State.SUCCESS) {
          show(audit.resultNow());
        } else {
          add(
              Tone.BAD.notice(
                  "The audit could not run", Texts.prose(Failures.explain(audit.exceptionNow()))));
        }
      }
    });
    return "Audit · " + team;
  }

  private void show(AuditReport report) {
    add(
        report.sound()
            ? Tone.GOOD.notice(
                "Sound", Texts.prose(t("The ledger is whole, and the tables agree with it.")))
            : Tone.BAD.notice(
                "Not sound", Texts.bullets(report.findings().stream().map(Words::told).toList())));
    Component[] rows =
        report.instruments().reversed().stream()
            .map(each ->
                Links.item(
                    Links.request(report.team(), each.id()),
                    told(Texts.sentence(each.kind())) + " " + each.id(),
                    each.valid() ? Tone.GOOD.badge("Valid") : Tone.WARNING.badge("Invalid"),
                    Texts.span("", told(each.reason()))))
            .toArray(Component[]::new);
    add(
        Boxes.panel(
            "Waivers, clearances and grants",
            rows.length == 0 ? Texts.hint("The team has none.") : Boxes.div("rows", rows)));
  }
}
