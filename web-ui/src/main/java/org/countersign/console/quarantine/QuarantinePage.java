package org.countersign.console.quarantine;

import static org.countersign.console.page.Words.around;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Section;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import org.countersign.app.people.Caller;
import org.countersign.app.quarantine.Threads;
import org.countersign.app.team.Teams;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.FederationTab;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Page;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.quarantine.EnvelopeLine;

/** What peers have sent, and nobody has applied or declined yet. */
@Dependent
@Route(value = "teams/:team/quarantine", layout = Frame.class)
public final class QuarantinePage extends Page {
  private static final long serialVersionUID = 1L;

  private final Threads threads;
  private final Teams teams;

  @Inject
  QuarantinePage(Threads threads, Teams teams) {
    this.threads = threads;
    this.teams = teams;
    addClassName("narrow");
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    String team = teams.get(caller, parameter(event, "team")).name();
    String before = EnvelopeParts.before(event);
    Live<EnvelopeLine> lines = new Live<>("items", line -> draw(team, line));
    Live<String> older =
        new Live<>(
            "stack", next -> EnvelopeParts.older(FederationTab.QUARANTINE.address(team), next));
    Section held = Boxes.panel("Quarantine", lines, older);
    Div none =
        Boxes.empty(
            "Nothing is held",
            "What a peer sends appears here, and in the inbox of the team's leads.");
    add(
        Boxes.heading(
            "Federation", "What is held reaches no bot and no search until a lead applies it."),
        FederationTab.QUARANTINE.bar(team),
        held,
        none);
    keepUp(() -> {
      EnvelopeLine.EnvelopeList list = threads.envelopes(caller, team, false, before);
      lines.showAll(list.envelopes());
      older.show(list.next());
      held.setVisible(lines.isVisible());
      none.setVisible(!lines.isVisible());
    });
    return "Quarantine · " + team;
  }

  private static Component draw(String team, EnvelopeLine line) {
    Span verdict =
        switch (line.verdict()) {
          case HALT -> Tone.BAD.badge("Serious findings");
          case CONDITIONAL_PASS -> Tone.WARNING.badge("Findings to read");
          case null, default -> Tone.PLAIN.badge("No findings");
        };
    return Links.item(
        Links.envelope(team, line.id()),
        EnvelopeParts.title(line),
        verdict,
        Texts.span("task-id", line.id()),
        new Span(Texts.label(line.dataClass())),
        Times.of(line.at()),
        around("until %s", Times.of(line.expiresAt())));
  }
}
