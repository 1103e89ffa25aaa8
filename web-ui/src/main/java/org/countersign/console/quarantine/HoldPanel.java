package org.countersign.console.quarantine;

import static org.countersign.console.page.Words.around;
import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.Text;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.ListItem;
import com.vaadin.flow.component.html.Paragraph;
import com.vaadin.flow.component.html.Section;
import com.vaadin.flow.component.html.UnorderedList;
import com.vaadin.flow.component.select.Select;
import com.vaadin.flow.component.textfield.TextArea;
import com.vaadin.flow.component.textfield.TextField;
import java.util.List;
import org.countersign.app.people.Caller;
import org.countersign.app.quarantine.Quarantine;
import org.countersign.app.team.TeamView;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Links;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.console.page.Words;
import org.countersign.core.envelope.Kind;
import org.countersign.core.quarantine.EnvelopeLine;
import org.countersign.core.quarantine.EnvelopeView;
import org.countersign.core.scan.Finding;

/** A held envelope's findings and effects, and a lead's yes or no. */
record HoldPanel(
    Quarantine quarantine, Caller caller, TeamView team, boolean approver, Runnable afterAct) {
  Component draw(EnvelopeLine line, EnvelopeView.Hold hold) {
    boolean halts = hold.findings().stream().anyMatch(Finding::halts);
    Section panel = Boxes.panel("What applying will do");
    EnvelopeView.Obstacle obstacle = hold.obstacle();
    panel.add(
        obstacle == null
            ? Texts.bullets(hold.effects().stream().map(Words::told).toList())
            : Tone.BAD.notice(
                "It cannot be applied",
                Texts.prose(
                    told(Texts.withoutCommands(obstacle.reason() + " " + obstacle.remedy())))));
    if (!hold.mayDecide()) {
      panel.add(Texts.hint("A lead of the team applies or declines it."));
    } else {
      Div buttons = Boxes.row();
      if (obstacle == null && (!halts || approver)) {
        buttons.add(apply(line, halts, panel));
      }
      buttons.add(new Button(t("Decline"), _ -> decline(line)));
      panel.add(buttons);
    }
    // "No findings" would belie those that stand with a result's change.
    return line.kind() == Kind.RESULT && hold.findings().isEmpty()
        ? panel
        : Boxes.stack(findings(hold.findings(), halts), panel);
  }

  /** Adds to the panel what the button needs. */
  private Button apply(EnvelopeLine line, boolean halts, Section panel) {
    List<String> repositories = team.repositories();
    Select<String> repository = Fields.choice("Repository", repositories, name -> name);
    repository.setVisible(line.kind() == Kind.BRIEF && repositories.size() > 1);
    // Nothing is chosen, so that no peer's work starts in a repository by oversight.
    repository.clear();
    TextField reason =
        Fields.line(
            "Why it is a false alarm", "", "It goes into the team's ledger, under your name.");
    reason.setVisible(halts);
    Problem problem = new Problem();
    panel.add(repository, reason, problem);
    Runnable apply =
        () ->
            problem.attempt(() -> {
              quarantine.apply(
                  caller,
                  team.name(),
                  line.id(),
                  halts ? reason.getValue() : null,
                  repository.getValue());
              afterAct.run();
            });
    return halts
        ? new Button(t("False alarm: exempt and apply"), _ -> apply.run())
        : Boxes.primary("Apply", apply);
  }

  private void decline(EnvelopeLine line) {
    TextArea reason = Fields.prose("Reason", "A Countersign peer is told. WOUF has no receipts.");
    reason.setAutofocus(true);
    Confirmation.ofText(
            t("Decline %s?", line.id()),
            "Decline the envelope",
            falseAlarm -> {
              quarantine.decline(caller, team.name(), line.id(), reason.getValue(), falseAlarm);
              afterAct.run();
            },
            reason)
        .open();
  }

  private Component findings(List<Finding> findings, boolean halts) {
    if (findings.isEmpty()) {
      return Tone.PLAIN.notice(
          "No findings",
          Texts.prose(
              t("The scanner knows patterns, and not what a text means. Read it all the same.")));
    }
    UnorderedList list = new UnorderedList();
    for (Finding each : findings) {
      ListItem item =
          new ListItem(
              new Text(t("Line %s:", each.line()) + " " + told(each.rule().description()) + " "),
              Texts.code(each.rule().word()));
      if (each.halts() && !approver) {
        item.add(new Text(" "), Texts.code(each.fingerprint()));
      }
      list.add(item);
    }
    Div notice =
        halts
            ? Tone.BAD.notice("Serious findings", list)
            : Tone.WARNING.notice("Findings to read", list);
    if (halts && !approver) {
      notice.add(
          new Paragraph(
              around(
                  "If it is a false alarm, an approver can add these fingerprints to the %s.",
                  new Anchor(Links.exemptions(team.name()), t("Exemptions")))));
    }
    return notice;
  }
}
