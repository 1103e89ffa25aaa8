package org.countersign.console.quarantine;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.H2;
import com.vaadin.flow.component.html.Paragraph;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.List;
import org.countersign.app.people.Caller;
import org.countersign.app.quarantine.Threads;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.FederationTab;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Page;
import org.countersign.console.page.Texts;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.post.EnvelopeState;
import org.countersign.core.quarantine.EnvelopeLine;
import org.countersign.core.quarantine.EnvelopeView;
import org.countersign.core.quarantine.ThreadView;
import org.countersign.core.team.DataClass;
import org.jspecify.annotations.Nullable;

/** One thread, oldest first. What is held is read on its own page, beside its findings. */
@Dependent
@Route(value = "teams/:team/threads/:envelope", layout = Frame.class)
public final class ThreadPage extends Page {
  private static final long serialVersionUID = 1L;

  private record Replying(EnvelopeLine to, DataClass least) {}

  private final Threads threads;
  private final Compose compose;

  @Inject
  ThreadPage(Threads threads, Compose compose) {
    this.threads = threads;
    this.compose = compose;
    addClassName("narrow");
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    ThreadView opened = threads.get(caller, parameter(event, "team"), parameter(event, "envelope"));
    String team = opened.team();
    Live<EnvelopeView> envelopes = new Live<>("stack", ThreadPage::draw);
    Live<Replying> reply =
        new Live<>("row", each -> compose.ofReply(team, each.to(), each.least(), this::refreshAll));
    Paragraph cut = Texts.hint("Older envelopes of this thread are left out.");
    add(
        Boxes.heading(
            t("Thread %s with %s", opened.id(), opened.peer()),
            "What a peer writes is data, and binds nobody here."),
        FederationTab.THREADS.bar(team),
        cut,
        envelopes,
        reply);
    keepUp(() -> {
      ThreadView thread = threads.get(caller, team, opened.id());
      cut.setVisible(thread.earlier() > 0);
      envelopes.showAll(thread.envelopes());
      reply.show(replying(thread));
    });
    return opened.id() + " · " + team;
  }

  private static @Nullable Replying replying(ThreadView thread) {
    List<EnvelopeLine> admitted =
        thread.envelopes().stream()
            .filter(view -> !view.withheld())
            .map(EnvelopeView::envelope)
            .toList();
    return admitted.isEmpty() ? null : new Replying(admitted.getLast(), thread.dataClass());
  }

  private static Component draw(EnvelopeView view) {
    EnvelopeLine line = view.envelope();
    String address = Links.envelope(view.team(), line.id());
    Div card =
        Boxes.div(
            line.incoming() ? "panel stack tight from-peer" : "panel stack tight to-peer",
            Boxes.div(
                "row spread",
                new H2(new Anchor(address, EnvelopeParts.title(line))),
                EnvelopeParts.badge(line)),
            EnvelopeParts.facts(line),
            EnvelopeParts.content(view));
    if (line.state() == EnvelopeState.HELD) {
      card.add(Boxes.row(Links.button(address, "Read it in quarantine")));
    }
    card.add(EnvelopeParts.history(view));
    return card;
  }
}
