package org.countersign.console.halt;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Paragraph;
import com.vaadin.flow.component.textfield.TextArea;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.countersign.app.authority.Rosters;
import org.countersign.app.people.Caller;
import org.countersign.app.scan.Exemptions;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Deeds;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Page;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.request.ExemptionView;
import org.countersign.core.request.RosterView;

/** The findings of the scanner that a team has declared false alarms. */
@Dependent
@Route(value = "teams/:team/exemptions", layout = Frame.class)
public final class ExemptionsPage extends Page {
  private static final long serialVersionUID = 1L;
  private static final int PAGE_SIZE = 20;

  private final Exemptions exemptions;
  private final Rosters rosters;
  private int shown;

  @Inject
  ExemptionsPage(Exemptions exemptions, Rosters rosters) {
    this.exemptions = exemptions;
    this.rosters = rosters;
    addClassName("narrow");
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    RosterView roster = rosters.get(caller, parameter(event, "team"));
    String team = roster.team();
    boolean onRoster = Stream.of(TeamRole.values()).anyMatch(role -> SignedIn.has(role, roster));
    Live<ExemptionView> rows = new Live<>("rows", each -> draw(caller, each, onRoster));
    Paragraph none = Texts.hint("No finding is exempt.");
    shown = PAGE_SIZE;
    Button older =
        Boxes.action(
            "Show older",
            "exemptions",
            () -> {
              shown += PAGE_SIZE;
              refresh();
            });
    Button add = new Button(t("Exempt by fingerprint"), _ -> confirmGrant(caller, team));
    add.setVisible(SignedIn.has(TeamRole.APPROVER, roster));
    add(
        Boxes.heading(
            "Exemptions",
            "An exemption declares findings of the scanner false alarms. It holds for the same text in the same file, in every task, until it is revoked."),
        Boxes.div("panel stack", rows, none, Boxes.row(older, add)));
    keepFresh(() -> {
      List<ExemptionView> all =
          exemptions.list(caller, team, true).stream()
              .sorted(Comparator.comparing(each -> !each.inForce()))
              .toList();
      rows.showAll(all.stream().limit(shown).toList());
      none.setVisible(all.isEmpty());
      older.setVisible(all.size() > shown);
    });
    return t("Exemptions · %s", team);
  }

  private Component draw(Caller caller, ExemptionView exemption, boolean onRoster) {
    String team = exemption.team();
    Div name =
        Boxes.row(
            Texts.span("strong", exemption.id()),
            exemption.inForce() ? Tone.GOOD.badge("In force") : Tone.PLAIN.badge("Revoked"));
    exemption.rules().forEach(rule -> name.add(Texts.code(rule)));
    if (exemption.task() != null) {
      name.add(new Anchor(Links.task(team, exemption.task()), exemption.task()));
    }
    Div title = Boxes.div("row spread", name);
    Div row =
        Boxes.div(
            "stack tight",
            title,
            Texts.block(
                String.join(
                    "\n",
                    exemption.places().isEmpty() ? exemption.fingerprints() : exemption.places())),
            Deeds.of(team, t("Exempted"), exemption.granted()));
    if (exemption.revoked() != null) {
      row.add(Deeds.of(team, t("Revoked"), exemption.revoked()));
    } else if (onRoster) {
      Button revoke = new Button(t("Revoke"), _ -> confirmRevocation(caller, exemption));
      revoke.setAriaLabel(t("Revoke %s", exemption.id()));
      title.add(revoke);
    }
    return row;
  }

  private void confirmGrant(Caller caller, String team) {
    TextArea fingerprints = new TextArea(t("Fingerprints"));
    fingerprints.setHelperText(t("A colleague whose text was refused finds them in the refusal."));
    fingerprints.addClassName("mono");
    fingerprints.setAutofocus(true);
    TextArea reason = Fields.reason();
    Runnable grant =
        () -> {
          exemptions.grant(
              caller,
              team,
              List.of(fingerprints.getValue().strip().split("[\\s,.]+")),
              reason.getValue());
          refresh();
        };
    new Confirmation("Exempt by fingerprint", "Exempt them", grant, fingerprints, reason).open();
  }

  private void confirmRevocation(Caller caller, ExemptionView exemption) {
    TextArea reason = Fields.reason();
    reason.setAutofocus(true);
    Runnable revoke =
        () -> {
          exemptions.revoke(caller, exemption.team(), exemption.id(), reason.getValue());
          refresh();
        };
    new Confirmation(
            t("Revoke %s?", exemption.id()),
            "Revoke the exemption",
            revoke,
            Texts.prose(t("Its findings count again, and no commit that passed by it is merged.")),
            reason)
        .destructive()
        .open();
  }
}
