package org.countersign.console.quarantine;

import static org.countersign.console.page.Words.count;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Section;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.Objects;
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
import org.countersign.console.signin.SignedIn;
import org.countersign.core.quarantine.ThreadView;

/** All that has passed between a team and its peers, by thread. */
@Dependent
@Route(value = "teams/:team/threads", layout = Frame.class)
public final class ThreadsPage extends Page {
  private static final long serialVersionUID = 1L;

  private final Threads threads;
  private final Teams teams;
  private final Compose compose;

  @Inject
  ThreadsPage(Threads threads, Teams teams, Compose compose) {
    this.threads = threads;
    this.teams = teams;
    this.compose = compose;
    addClassName("narrow");
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    String team = teams.get(caller, parameter(event, "team")).name();
    String before = EnvelopeParts.before(event);
    Live<ThreadView.ThreadLine> lines = new Live<>("items", line -> draw(team, line));
    Live<String> older =
        new Live<>("stack", next -> EnvelopeParts.older(FederationTab.THREADS.address(team), next));
    Section all = Boxes.panel("Threads", lines, older);
    Div none =
        Boxes.empty(
            "No thread yet", "A lead begins one with a question, a brief or knowledge for a peer.");
    add(
        Boxes.div(
            "row spread",
            Boxes.heading(
                "Federation", "What went to peers and came from them, with its receipts."),
            compose.ofNewThread(team)),
        FederationTab.THREADS.bar(team),
        all,
        none);
    keepUp(() -> {
      ThreadView.ThreadList list = threads.list(caller, team, before);
      lines.showAll(list.threads());
      older.show(list.next());
      all.setVisible(lines.isVisible());
      none.setVisible(!lines.isVisible());
    });
    return "Threads · " + team;
  }

  private static Component draw(String team, ThreadView.ThreadLine line) {
    String last = EnvelopeParts.title(line.last());
    return Links.item(
        Links.thread(team, line.id()),
        Objects.requireNonNullElse(line.subject(), last),
        EnvelopeParts.badge(line.last()),
        Texts.span("task-id", line.id()),
        new Span(
            line.subject() == null ? count(line.count(), "%s envelope", "%s envelopes") : last),
        Times.of(line.last().at()));
  }
}
