package org.countersign.console.post;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Paragraph;
import com.vaadin.flow.component.html.Section;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import org.countersign.app.file.FileParts;
import org.countersign.app.people.Caller;
import org.countersign.app.post.ByHand;
import org.countersign.app.post.Post;
import org.countersign.app.team.Teams;
import org.countersign.console.file.FileChooser;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.FederationTab;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Live;
import org.countersign.console.page.Page;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.envelope.Dialect;
import org.countersign.core.file.NewFile;
import org.countersign.core.peer.Way;
import org.countersign.core.post.EnvelopeState;
import org.countersign.core.post.OutboxView;

/** What a team has sent, the ways to its peers, and what it has refused. */
@Dependent
@Route(value = "teams/:team/outbox", layout = Frame.class)
public final class OutboxPage extends Page {
  private static final long serialVersionUID = 1L;

  private record Row<T>(T value, boolean mayAct) {}

  private final Post post;
  private final ByHand byHand;
  private final FileParts parts;
  private final Teams teams;
  private final Problem problem = new Problem();
  private final Div outcome = Boxes.div("stack tight");

  @Inject
  OutboxPage(Post post, ByHand byHand, FileParts parts, Teams teams) {
    this.post = post;
    this.byHand = byHand;
    this.parts = parts;
    this.teams = teams;
    addClassName("narrow");
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    String team = teams.get(caller, parameter(event, "team")).name();
    Live<Row<OutboxView.PeerWay>> ways = new Live<>("rows", row -> way(caller, team, row));
    Live<Row<OutboxView.Outgoing>> sent = new Live<>("rows", row -> outgoing(caller, team, row));
    Live<OutboxView.RefusalCount> refused = new Live<>("rows", OutboxParts::refusal);
    Paragraph noPeer = Texts.hint("The team has no peer.");
    Paragraph none = Texts.hint("The team has sent nothing.");
    Section importing = importing(caller, team);
    Section refusals = Boxes.panel("Refused on arrival", refused);
    outcome.getElement().setAttribute("role", "status");
    outcome.setVisible(false);
    add(
        Boxes.heading(
            "Outbox",
            "What the team has sent to its peers, and what their signed receipts say of it."),
        FederationTab.OUTBOX.bar(team),
        problem,
        outcome,
        Boxes.panel("Ways to the peers", ways, noPeer),
        importing,
        Boxes.panel("Envelopes", sent, none),
        refusals);
    keepFresh(() -> {
      OutboxView view = post.outbox(caller, team);
      ways.showAll(view.ways().stream().map(each -> new Row<>(each, view.mayAct())).toList());
      noPeer.setVisible(view.ways().isEmpty());
      importing.setVisible(view.mayAct() && !view.ways().isEmpty());
      sent.showAll(view.envelopes().stream().map(each -> new Row<>(each, view.mayAct())).toList());
      none.setVisible(view.envelopes().isEmpty());
      refused.showAll(view.refusals());
      refusals.setVisible(!view.refusals().isEmpty());
    });
    return t("Outbox · %s", team);
  }

  private Section importing(Caller caller, String team) {
    FileChooser chooser = new FileChooser(parts, caller, team, t("Choose files"));
    Button take =
        Boxes.primary(
            "Import",
            () ->
                act(() -> {
                  for (NewFile file : chooser.files()) {
                    outcome.add(
                        OutboxParts.tally(team, file.name(), byHand.take(caller, team, file)));
                  }
                  chooser.clear();
                }));
    Div next = Boxes.row(take);
    next.setVisible(false);
    chooser.onChange(() -> next.setVisible(!chooser.isEmpty()));
    return Boxes.panel("Import a file from a peer", chooser, next);
  }

  private Component way(Caller caller, String team, Row<OutboxView.PeerWay> row) {
    OutboxView.PeerWay way = row.value();
    String peer = way.peer();
    Div actions = Boxes.row();
    if (way.way() != Way.HAND) {
      actions.add(
          Boxes.action(
              way.way() == Way.MAILBOX ? "Pull now" : "Send now",
              peer,
              () -> pull(caller, team, peer)));
    }
    actions.add(Boxes.action("Export", peer, () -> export(caller, team, peer, false)));
    if (way.dialect() == Dialect.WOUF) {
      actions.add(Boxes.action("Export again", peer, () -> export(caller, team, peer, true)));
    }
    if (!way.stopped().isEmpty()) {
      actions.add(Boxes.action("Resume", peer, () -> confirmResuming(caller, team, peer)));
    }
    actions.setVisible(row.mayAct());
    return OutboxParts.way(way, actions);
  }

  private Component outgoing(Caller caller, String team, Row<OutboxView.Outgoing> row) {
    String name = row.value().name();
    Button withdraw = Boxes.action("Withdraw", name, () -> confirmWithdrawal(caller, team, name));
    withdraw.setVisible(row.mayAct() && row.value().state() == EnvelopeState.QUEUED);
    return OutboxParts.outgoing(team, row.value(), withdraw);
  }

  /** The way's own row says what went wrong. */
  private void pull(Caller caller, String team, String peer) {
    act(() ->
        post.pull(caller, team, peer).peers().stream()
            .filter(each -> each.problem() == null || !each.arrived().held().isEmpty())
            .forEach(each -> outcome.add(OutboxParts.tally(team, peer, each.arrived()))));
  }

  private void export(Caller caller, String team, String peer, boolean again) {
    act(() -> outcome.add(OutboxParts.exported(byHand.export(caller, team, peer, again))));
  }

  private void confirmResuming(Caller caller, String team, String peer) {
    new Confirmation(
            t("Follow the mailbox with %s again?", peer),
            "Resume",
            () -> {
              var _ = post.resume(caller, team, peer);
              refreshAll();
            },
            Texts.prose(
                t(
                    "Somebody has changed it in a way that no peer does, so find out why first. It is then read again from its start. Nothing is held twice.")))
        .open();
  }

  private void confirmWithdrawal(Caller caller, String team, String name) {
    new Confirmation(
            t("Withdraw %s?", name),
            "Withdraw",
            () -> {
              var _ = post.withdraw(caller, team, name);
              refresh();
            },
            Texts.prose(t("It is not tried again. An attempt that is under way may still arrive.")))
        .destructive()
        .open();
  }

  private void act(Runnable work) {
    outcome.removeAll();
    problem.attempt(work);
    outcome.setVisible(outcome.getComponentCount() > 0);
    refreshAll();
  }
}
