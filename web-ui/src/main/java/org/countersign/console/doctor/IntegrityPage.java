package org.countersign.console.doctor;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.countersign.app.integrity.IntegrityChecks;
import org.countersign.app.people.Caller;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.OperationsTab;
import org.countersign.console.page.Page;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tick;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.console.page.Words;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.Json;
import org.countersign.core.integrity.Deviation;
import org.countersign.core.integrity.IntegrityReport;

/** How this replica differs from the manifest, and the act of recording a new one. */
@Dependent
@Route(value = Links.OPERATIONS + "/integrity", layout = Frame.class)
public final class IntegrityPage extends Page {
  private static final long serialVersionUID = 1L;

  private final IntegrityChecks checks;

  @Inject
  IntegrityPage(IntegrityChecks checks) {
    this.checks = checks;
    addClassName("narrow");
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    Div result = Boxes.stack();
    show(result, caller, checks.look(caller));
    Problem problem = new Problem();
    Runnable check = () -> show(result, caller, checks.check(caller));
    add(
        Boxes.heading(
            t("Integrity"),
            t(
                "A signed manifest pins the parts that enforce the rules. Each server checks itself at its start, and then each hour.")),
        OperationsTab.INTEGRITY.bar(),
        Boxes.row(new Button(t("Check now"), _ -> problem.attempt(check))),
        problem,
        result);
    return t("Integrity");
  }

  private void show(Div result, Caller caller, IntegrityReport report) {
    result.removeAll();
    result.add(Boxes.div("facts", Words.around("Last checked: %s", Times.of(report.checkedAt()))));
    if (report.findings().isEmpty()) {
      result.add(
          Tone.GOOD.notice(t("All %d parts are as the manifest pins them.", report.parts())));
    } else {

      result.add(
          Tone.BAD.notice(
              t("Parts that differ from the manifest: %d.", report.findings().size()),
              Texts.prose(
                  t(
                      "After an upgrade, record a new manifest; otherwise halt all work and install the release again."))),
          Boxes.panel(
              t("Findings"),
              findings(report),
              Boxes.row(
                  Boxes.primary(
                      t("Record a new manifest"), () -> confirm(result, caller, report)))));
    }
    if (!report.tagged().isEmpty()) {
      result.add(
          Tone.WARNING.notice(
              t("Name each image by its digest."), Texts.recorded(Texts.bullets(report.tagged()))));
    }
    IntegrityReport.InForce manifest = report.manifest();
    if (manifest != null) {
      result.add(
          Boxes.panel(
              t("Manifest %d", manifest.number()),
              Boxes.div("facts", Times.of(manifest.recordedAt())),
              Boxes.copyable(t("the digest"), manifest.digest()),
              Boxes.row(
                  Links.download(
                      t("Save the signed manifest"),
                      "manifest.json",
                      () -> Json.write(checks.signed(caller))))));
    }
  }

  private static Component findings(IntegrityReport report) {
    return Boxes.div(
        "rows", report.findings().stream().map(IntegrityPage::draw).toArray(Component[]::new));
  }

  private static Component draw(Deviation finding) {
    Div pins = Boxes.div("facts");
    Optional.ofNullable(finding.pinned())
        .ifPresent(pin -> pins.add(Words.around("pinned %s", brief(pin))));
    Optional.ofNullable(finding.found())
        .ifPresent(pin -> pins.add(Words.around("found %s", brief(pin))));
    return Boxes.div(
        "finding-line",
        Tone.BAD.badge(Texts.label(finding.state())),
        new Div(Texts.name(finding.part()), pins));
  }

  private static Component brief(String pin) {
    return Texts.code(pin.replaceFirst("^sha256:(.{12}).*", "$1"));
  }

  private void confirm(Div result, Caller caller, IntegrityReport report) {
    Map<String, Tick> drop = new LinkedHashMap<>();
    report.lostPins().forEach(pin -> drop.put(pin, new Tick(pin, t("This pin may go."), false)));
    new Confirmation(
            t("Record a new manifest"),
            t("Pin these parts"),
            () ->
                show(
                    result,
                    caller,
                    checks.record(caller, report.difference(), List.copyOf(Tick.ticked(drop)))),
            Texts.prose(
                t(
                    "Do this only if you made each of these changes. It goes on the ledger in your name.")),
            findings(report),
            Boxes.stack(drop.values().toArray(Component[]::new)))
        .open();
  }
}
