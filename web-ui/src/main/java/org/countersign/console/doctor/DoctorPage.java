package org.countersign.console.doctor;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.H3;
import com.vaadin.flow.component.html.Paragraph;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.component.progressbar.ProgressBar;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.countersign.app.doctor.Doctor;
import org.countersign.app.doctor.SupportFacts;
import org.countersign.app.people.Caller;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.OperationsTab;
import org.countersign.console.page.Page;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.console.page.Words;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.doctor.Check;
import org.countersign.core.doctor.Examination;
import org.countersign.core.doctor.SupportBundle;

/** Runs the doctor's checks when the operator asks, and shows each subject as it is done. */
@Dependent
@Route(value = Links.OPERATIONS, layout = Frame.class)
public final class DoctorPage extends Page {
  private static final long serialVersionUID = 1L;

  private final Doctor doctor;
  private final SupportFacts facts;

  @Inject
  DoctorPage(Doctor doctor, SupportFacts facts) {
    this.doctor = doctor;
    this.facts = facts;
    addClassName("narrow");
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    Round round = new Round(doctor.subjects(caller), subject -> doctor.examine(caller, subject));
    Button run =
        Boxes.primary(
            t("Run the checks"),
            () -> {
              round.start();
              refresh();
            });
    Anchor bundle =
        Links.download(
            t("Save a support bundle"),
            "countersign-support.json",
            () -> SupportBundle.of(round.done(), facts.of(caller)).text());
    Span status = new Span();
    status.getElement().setAttribute("role", "status");
    ProgressBar progress = new ProgressBar();
    progress.getElement().setAttribute("aria-label", t("Doctor"));
    Live<Round.Step> steps = new Live<>("rows", DoctorPage::draw);
    keepFresh(() -> {
      List<Round.Step> now = round.steps();
      boolean busy = now.stream().anyMatch(Round.Step::isOpen);
      List<Examination> done = round.done();
      steps.showAll(now);
      run.setEnabled(!busy);
      progress.setVisible(busy);
      progress.setValue((double) done.size() / now.size());
      status.setText(
          busy ? t("%d of %d subjects are done.", done.size(), now.size()) : tally(done));
    });
    add(
        Boxes.heading(
            t("Doctor"),
            t("It runs only when you ask, calls only what is configured, and spends no tokens.")),
        OperationsTab.DOCTOR.bar(),
        Boxes.row(run, bundle),
        Texts.hint(
            t(
                "A support bundle holds outcomes, versions and counts, and no secret, name or content.")),
        Boxes.panel(t("Checks"), status, progress, steps));
    return t("Doctor");
  }

  private static String tally(List<Examination> done) {
    if (done.isEmpty()) {
      return t("No check has run yet.");
    }
    Map<Check.Outcome, Long> counts =
        done.stream()
            .flatMap(each -> each.checks().stream())
            .collect(Collectors.groupingBy(Check::outcome, TreeMap::new, Collectors.counting()));
    return counts.entrySet().stream()
        .map(count -> label(count.getKey()) + ": " + Words.number(count.getValue()))
        .collect(Collectors.joining(" · "));
  }

  private static Component draw(Round.Step step) {
    Div head =
        Boxes.div("row spread", new H3(told(Texts.sentence(step.subject().replace('-', ' ')))));
    Div box = Boxes.div("checkup", head);
    Examination result = step.result();
    if (result != null && result.checks().isEmpty()) {
      head.add(Tone.PLAIN.badge(t("Nothing to check")));
    } else if (result != null) {
      result.checks().forEach(check -> box.add(draw(check)));
    } else if (step.isOpen()) {
      head.add(
          step.phase() == Round.Phase.RUNNING
              ? Tone.BUSY.badge(t("Running"))
              : Tone.PLAIN.badge(t("Waiting")));
    }
    return box;
  }

  private static Component draw(Check check) {
    Tone tone =
        switch (check.outcome()) {
          case PASS -> Tone.GOOD;
          case WARN, NOT_DEMONSTRATED -> Tone.WARNING;
          case FAIL -> Tone.BAD;
        };
    Div said = new Div(Texts.recorded(Texts.code(check.name())), Texts.prose(told(check.detail())));
    String remedy = check.remedy();
    if (remedy != null && !remedy.isEmpty()) {
      Paragraph next = Texts.prose(told(remedy));
      next.addClassName("strong");
      said.add(next);
    }
    return Boxes.div("finding-line", tone.badge(label(check.outcome())), said);
  }

  private static String label(Check.Outcome outcome) {
    return switch (outcome) {
      case PASS -> t("Passed");
      case WARN -> t("Warning");
      case FAIL -> t("Failed");
      case NOT_DEMONSTRATED -> t("Not demonstrated");
    };
  }
}
