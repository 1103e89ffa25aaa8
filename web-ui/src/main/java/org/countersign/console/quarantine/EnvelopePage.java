package org.countersign.console.quarantine;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.H1;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import org.countersign.app.handoff.ReturnedChanges;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Roles;
import org.countersign.app.quarantine.Quarantine;
import org.countersign.app.team.TeamView;
import org.countersign.app.team.Teams;
import org.countersign.console.handoff.ReturnedChange;
import org.countersign.console.ledger.ErasePage;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Page;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.post.EnvelopeState;
import org.countersign.core.quarantine.EnvelopeLine;
import org.countersign.core.quarantine.EnvelopeView;

/** One envelope: who signed it, what it says, and while it is held what applying will do. */
@Dependent
@Route(value = "teams/:team/quarantine/:envelope", layout = Frame.class)
public final class EnvelopePage extends Page {
  private static final long serialVersionUID = 1L;

  private final Quarantine quarantine;
  private final Teams teams;
  private final Roles roles;
  private final ReturnedChanges returned;

  @Inject
  EnvelopePage(Quarantine quarantine, Teams teams, Roles roles, ReturnedChanges returned) {
    this.returned = returned;
    this.quarantine = quarantine;
    this.teams = teams;
    this.roles = roles;
    addClassName("narrow");
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    TeamView team = teams.get(caller, parameter(event, "team"));
    String id = quarantine.get(caller, team.name(), parameter(event, "envelope")).envelope().id();
    HoldPanel hold =
        new HoldPanel(
            quarantine,
            caller,
            team,
            roles.of(caller).in(team.name()).contains(TeamRole.APPROVER),
            this::refreshAll);
    Live<EnvelopeView> shown = new Live<>("stack", view -> draw(view, hold));
    add(shown);
    keepUp(() -> shown.show(quarantine.get(caller, team.name(), id)));
    return id + " · " + team.name();
  }

  private Component draw(EnvelopeView view, HoldPanel hold) {
    EnvelopeLine line = view.envelope();
    Div facts = EnvelopeParts.facts(line);
    facts.add(new Span(new Anchor(Links.thread(view.team(), line.id()), t("Its thread"))));
    Div all =
        Boxes.stack(
            Boxes.div(
                "row spread",
                Boxes.div("heading", new H1(EnvelopeParts.title(line)), facts),
                EnvelopeParts.badge(line)),
            Boxes.panel("Signature", signer(view)),
            Boxes.panel(
                "Content",
                Texts.hint(
                    line.incoming()
                        ? "These are another organisation's words. Characters that cannot be seen are spelt out."
                        : "This is what the peer gets."),
                EnvelopeParts.content(view)));
    if (view.hold() != null) {
      ReturnedChange.in(view, returned).ifPresent(all::add);
      all.add(hold.draw(line, view.hold()));
    }
    all.add(Boxes.panel("History", EnvelopeParts.history(view)));
    if (!view.erased()
        && line.state() != EnvelopeState.HELD
        && line.state() != EnvelopeState.QUEUED) {
      all.add(
          Boxes.row(
              ErasePage.link(
                  view.team(), "envelope/" + line.id(), t("Show what an erasure takes"))));
    }
    return all;
  }

  private static Component signer(EnvelopeView view) {
    EnvelopeLine line = view.envelope();
    Component signer =
        line.incoming()
            ? new Span(new Anchor(Links.peer(view.team(), line.peer()), Texts.name(line.peer())))
            : new Span(t("Your team"));
    return Boxes.div(
        "summary",
        EnvelopeParts.row(t("Signed by"), signer),
        EnvelopeParts.row(
            t("Key"), new Span(EnvelopeParts.untranslated(Texts.code(view.signer())))),
        EnvelopeParts.row(
            t("On its way"),
            new Span(
                view.encrypted() ? t("Signed and encrypted") : t("Signed, and not encrypted"))),
        EnvelopeParts.row(t("Expires"), Times.of(line.expiresAt())));
  }
}
