package org.countersign.console.task;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.Text;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.ListItem;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.component.html.UnorderedList;
import com.vaadin.flow.component.textfield.TextField;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.app.task.Alarms;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Fold;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.core.scan.Finding;
import org.countersign.core.task.GateResult;
import org.countersign.core.task.ScanResult;
import org.countersign.core.task.TaskView;

/** What the scanner found in the change, and at its halt the ways on. */
public final class ScanNotice extends Div {
  private static final long serialVersionUID = 1L;

  /** More than these are folded away, so that the decision stays in sight. */
  private static final int SHOWN = 8;

  private final TaskDesk desk;
  private final Alarms alarms;
  private final boolean approver;
  private final Live<ScanResult> alarm = new Live<>("alarm", this::alarm);
  private final Live<ScanResult> lesser = new Live<>("scan-findings", ScanNotice::lesser);
  private final Live<ScanResult> exempted = new Live<>("scan-exempted", this::exempted);

  ScanNotice(TaskDesk desk, Alarms alarms, boolean approver) {
    this.desk = desk;
    this.alarms = alarms;
    this.approver = approver;
    addClassNames("stack", "tight");
    add(alarm, lesser, exempted);
  }

  void show(TaskView task) {
    Optional<ScanResult> scan = Optional.ofNullable(task.gate()).map(GateResult::scan);
    ScanResult open = ScanResult.alarm(task.state(), task.gate()).orElse(null);
    alarm.show(open);
    lesser.show(scan.filter(each -> open == null && !each.findings().isEmpty()).orElse(null));
    exempted.show(scan.filter(each -> !each.exempted().isEmpty()).orElse(null));
    setVisible(getChildren().anyMatch(Component::isVisible));
  }

  private Component alarm(ScanResult scan) {
    Div notice =
        Tone.BAD.notice(
            "The scanner has halted this change", findings(scan.high(), scan.omitted()));
    if (!approver) {
      notice.add(
          Texts.prose(t("An approver can call it a false alarm, or send it back to the worker.")));
      return notice;
    }
    TextField reason = new TextField(t("Why it is a false alarm (optional)"));
    Problem problem = new Problem();
    Button back =
        Boxes.primary(
            "Send back to the worker",
            () ->
                problem.attempt(() -> {
                  alarms.sendBack(desk.caller(), desk.team(), desk.id());
                  desk.afterAct().run();
                }));
    Button dismiss =
        new Button(
            t("False alarm: exempt and go on"),
            _ ->
                problem.attempt(() -> {
                  alarms.dismiss(
                      desk.caller(), desk.team(), desk.id(), scan.halt(), reason.getValue());
                  desk.afterAct().run();
                }));
    notice.add(
        Texts.prose(
            t(
                "Read these places in the changes below. If a secret is real, replace it where it was issued.")),
        reason,
        problem,
        Boxes.row(back, dismiss));
    return notice;
  }

  private static Component lesser(ScanResult scan) {
    return Tone.WARNING.notice(
        scan.halts()
            ? "The scanner has halted this change"
            : "The scanner passes this change, with findings to read",
        findings(scan.findings(), scan.omitted()));
  }

  private Component exempted(ScanResult scan) {
    return Tone.WARNING.notice(
        "These findings of the scanner are exempt",
        findings(scan.exempted(), 0),
        new Anchor(Links.exemptions(desk.team()), String.join(", ", scan.exemptions())));
  }

  public static Component findings(List<Finding> findings, long omitted) {
    Div all = Boxes.div("stack tight", list(findings.stream().limit(SHOWN)));
    if (findings.size() > SHOWN) {
      all.add(
          new Fold(
              new Span(t("Further findings: %s", findings.size() - SHOWN)),
              () -> list(findings.stream().skip(SHOWN))));
    }
    if (omitted > 0) {
      all.add(Texts.hint(t("Findings that are not listed: %s", omitted)));
    }
    return all;
  }

  private static Component list(Stream<Finding> findings) {
    UnorderedList list = new UnorderedList();
    findings.forEach(each ->
        list.add(
            new ListItem(
                Texts.code(ScanResult.place(each)),
                new Text(
                    " "
                        + (each.line() == 0 ? t("In the file's name:") + " " : "")
                        + told(each.rule().description())
                        + " "),
                Texts.code(each.rule().word()))));
    return list;
  }
}
