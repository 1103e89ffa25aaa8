package org.countersign.console.peer;

import static org.countersign.console.page.Words.around;
import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Nav;
import com.vaadin.flow.component.html.Paragraph;
import com.vaadin.flow.component.html.Section;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import org.countersign.app.people.Caller;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.FederationTab;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Page;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.envelope.Dialect;
import org.countersign.core.peer.IdentityView;
import org.countersign.core.peer.PeerList;
import org.countersign.core.peer.PeerView;
import org.jspecify.annotations.Nullable;

/** A team's own card, and its peers. */
@Dependent
@Route(value = "teams/:team/peers", layout = Frame.class)
public final class PeersPage extends Page {
  private static final long serialVersionUID = 1L;

  private final PeerDesk desk;

  private record Own(@Nullable IdentityView identity, boolean mayChange, boolean paired) {}

  @Inject
  PeersPage(PeerDesk desk) {
    this.desk = desk;
    addClassName("narrow");
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    String team = desk.teams.get(caller, parameter(event, "team")).name();
    Nav tabs = FederationTab.PEERS.bar(team);
    Live<PeerList.Waiting> waiting =
        new Live<>("stack tight", each -> PeerParts.waiting(team, each));
    Live<PeerView> rows = new Live<>("items", peer -> row(team, peer));
    CardPanel cards = new CardPanel(desk, caller, team, this::refreshAll);
    Live<Own> card =
        new Live<>(
            "stack",
            own ->
                own.identity() == null
                    ? cards.first(own.mayChange())
                    : cards.of(own.identity(), own.mayChange(), own.paired()));
    Paragraph none =
        Texts.hint("No peer yet. Give the other team's lead your card, and add theirs here.");
    Button add =
        Boxes.primary(
            "Add a peer", () -> new PairDialogs(desk, caller, team, this::refreshAll).open());
    Section peers = Boxes.panel("Peers", rows, none, Boxes.row(add));
    add(
        Boxes.heading(
            "Federation",
            "Exchange briefs, results and knowledge with teams of other organisations. Nothing leaves before you pair, and what arrives is held until a person applies it."),
        tabs,
        waiting,
        peers,
        card);
    keepUp(() -> {
      PeerList list = desk.pairings.list(caller, team);
      tabs.setVisible(!list.peers().isEmpty());
      waiting.showAll(list.waiting());
      peers.setVisible(list.identity() != null);
      rows.showAll(list.peers());
      none.setVisible(list.peers().isEmpty());
      add.setVisible(list.mayPair());
      card.show(new Own(list.identity(), list.mayPair(), !list.peers().isEmpty()));
    });
    return t("Peers · %s", team);
  }

  private static Component row(String team, PeerView peer) {
    return Links.item(
        Links.peer(team, peer.name()),
        peer.name(),
        PeerParts.badge(peer.state()),
        Texts.name(peer.dialect() == Dialect.WOUF ? "WOUF" : "Countersign"),
        new Span(PeerParts.way(peer.terms().route().way())),
        around("until %s", Times.of(peer.terms().expiresAt())));
  }
}
