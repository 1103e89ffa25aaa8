package org.countersign.console.halt;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.Text;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Paragraph;
import com.vaadin.flow.component.html.Section;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.component.notification.Notification;
import com.vaadin.flow.component.textfield.TextArea;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Map;
import org.countersign.app.audit.LedgerBrowser;
import org.countersign.app.authority.Halts;
import org.countersign.app.authority.Rosters;
import org.countersign.app.people.Caller;
import org.countersign.app.people.OrganisationRole;
import org.countersign.app.people.People;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Deeds;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Frame;
import org.countersign.console.page.HaltTarget;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Page;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tick;
import org.countersign.console.page.Tone;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.browse.Search;
import org.countersign.core.request.HaltView;
import org.countersign.core.request.RosterView;

/** A team's open halts, and those that were retracted. */
@Dependent
@Route(value = "teams/:team/halts", layout = Frame.class)
public final class HaltsPage extends Page {
  private static final long serialVersionUID = 1L;
  private static final int PAGE_SIZE = 20;
  private static final int LATE_ENTRIES = 200;

  private final Halts halts;
  private final Rosters rosters;
  private final People people;
  private final LedgerBrowser ledger;
  private int pastShown;

  @Inject
  HaltsPage(Halts halts, Rosters rosters, People people, LedgerBrowser ledger) {
    this.halts = halts;
    this.rosters = rosters;
    this.people = people;
    this.ledger = ledger;
    addClassName("narrow");
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    RosterView roster = rosters.get(caller, parameter(event, "team"));
    String team = roster.team();
    Live<HaltView> open = new Live<>("rows", halt -> draw(caller, roster, halt));
    Live<HaltView> past = new Live<>("rows", halt -> draw(caller, roster, halt));
    Paragraph none = Texts.hint("Nothing is halted.");
    pastShown = PAGE_SIZE;
    Button older =
        Boxes.action(
            "Show older",
            "halts",
            () -> {
              pastShown += PAGE_SIZE;
              refresh();
            });
    Section pastPanel = Boxes.panel("Retracted", past, older);
    add(
        Boxes.heading(
            "Halts",
            "A halt stops all that derives from its target, and no waiver, clearance or grant passes it."
                + " Anybody on the roster can raise one, with the button at the top of each page."),
        Boxes.panel("Open", open, none),
        pastPanel);
    keepFresh(() -> {
      List<HaltView> all = halts.list(caller, team, true);
      List<HaltView> retracted = all.stream().filter(halt -> !halt.open()).toList();
      open.showAll(all.stream().filter(HaltView::open).toList());
      none.setVisible(!open.isVisible());
      past.showAll(retracted.stream().limit(pastShown).toList());
      older.setVisible(retracted.size() > pastShown);
      pastPanel.setVisible(past.isVisible());
    });
    return "Halts · " + team;
  }

  private Component draw(Caller caller, RosterView roster, HaltView halt) {
    String team = halt.team();
    String label = HaltTarget.of(halt).label(team);
    Component target =
        halt.scope() == Halt.Scope.TASK && halt.target() != null
            ? new Anchor(Links.task(team, halt.target()), Texts.line(label))
            : new Span(Texts.line(label));
    target.addClassName("strong");
    Div title = Boxes.div("row spread", Boxes.row(target, Texts.code(halt.id())));
    Div row = Boxes.div("stack tight", title, Deeds.of(team, t("Raised"), halt.raised()));
    for (String task : tooLate(caller, halt)) {
      row.add(
          Tone.WARNING.notice(
              t("It came too late for %s", task),
              new Paragraph(
                  new Text(t("The merge was already authorised, and went on.") + " "),
                  new Anchor(Links.task(team, task), t("Open %s", task)))));
    }
    boolean organisation = halt.scope() == Halt.Scope.ORGANISATION;
    if (halt.retracted() != null) {
      row.add(Deeds.of(team, t("Retracted"), halt.retracted()));
    } else if (organisation
        ? people.me(caller).has(OrganisationRole.ADMIN)
        : SignedIn.has(TeamRole.APPROVER, roster)) {
      Button retract = new Button(t("Retract"), click -> confirmRetraction(caller, roster, halt));
      retract.setAriaLabel(t("Retract %s", halt.id()));
      title.add(retract);
    } else {
      title.add(
          Texts.hint(
              organisation
                  ? "An admin of the organisation can retract it."
                  : "An approver can retract it."));
    }
    return row;
  }

  /** The tasks whose chain says so. Those entries are written together with the halt's own. */
  private List<String> tooLate(Caller caller, HaltView halt) {
    Map<String, String> parts = Map.of("kind", "halt-too-late", "words", halt.id());
    return ledger
        .list(
            caller, halt.team(), Search.of(name -> parts.getOrDefault(name, "")), "", LATE_ENTRIES)
        .entries()
        .stream()
        .flatMap(entry -> entry.task().stream())
        .toList();
  }

  private void confirmRetraction(Caller caller, RosterView roster, HaltView halt) {
    TextArea reason = Fields.reason();
    reason.setAutofocus(true);
    boolean lead = SignedIn.has(TeamRole.LEAD, roster);
    Tick resume =
        new Tick(
            t("Resume the team's tasks that it stopped"),
            t("Otherwise each waits until a lead resumes it."),
            lead);
    resume.setVisible(lead);
    Runnable retract =
        () -> {
          List<String> released =
              halts
                  .retract(caller, halt.team(), halt.id(), reason.getValue(), resume.isTicked())
                  .tasks();
          Notification.show(
              released.isEmpty()
                  ? t("Halt %s is retracted.", halt.id())
                  : t(
                      "Halt %s is retracted. It released %s.",
                      halt.id(), String.join(", ", released)));
          refreshAll();
        };
    new Confirmation(
            t("Retract %s?", halt.id()),
            "Retract the halt",
            retract,
            Texts.prose(
                t(
                    "%s is then free again, unless another halt covers it.",
                    HaltTarget.of(halt).label(halt.team()))),
            reason,
            resume)
        .open();
  }
}
