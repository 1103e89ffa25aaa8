package org.countersign.console.peer;

import static org.countersign.console.page.Words.around;
import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.button.ButtonVariant;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Section;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.component.textfield.TextArea;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.stream.Collectors;
import org.countersign.app.people.Caller;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.FederationTab;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Members;
import org.countersign.console.page.Page;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.envelope.Dialect;
import org.countersign.core.peer.IdentityView;
import org.countersign.core.peer.Peer;
import org.countersign.core.peer.PeerKey;
import org.countersign.core.peer.PeerList;
import org.countersign.core.peer.PeerRoute;
import org.countersign.core.peer.PeerTerms;
import org.countersign.core.peer.PeerView;
import org.countersign.core.witness.WitnessList;
import org.jspecify.annotations.Nullable;

/** One peer: its terms and its keys. */
@Dependent
@Route(value = "teams/:team/peers/:peer", layout = Frame.class)
public final class PeerDetailPage extends Page {
  private static final long serialVersionUID = 1L;

  private final PeerDesk desk;
  private String team = "";

  private record Shown(PeerView peer, @Nullable IdentityView own, boolean mayNarrow) {}

  @Inject
  PeerDetailPage(PeerDesk desk) {
    this.desk = desk;
    addClassName("narrow");
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    team = desk.teams.get(caller, parameter(event, "team")).name();
    String name = desk.pairings.get(caller, team, parameter(event, "peer")).name();
    Live<PeerList.Waiting> waiting =
        new Live<>("stack tight", each -> PeerParts.waiting(team, each));
    Live<Shown> body = new Live<>("stack", this::draw);
    WitnessPanel panel =
        new WitnessPanel(desk.witnessing, desk.proofs, team, name, this::refreshAll);
    Live<WitnessPanel.Open> alarms = new Live<>("stack tight", panel::alarm);
    Live<WitnessList> witnessing = new Live<>("stack", panel::draw);
    add(
        Boxes.heading(
            t("Peer %s", name),
            "The terms hold for what you send and for what you take. The peer sets its own."),
        FederationTab.PEERS.bar(team),
        alarms,
        waiting,
        body,
        witnessing);
    keepUp(() -> {
      PeerList list = desk.pairings.list(caller, team);
      waiting.showAll(list.waiting().stream().filter(each -> each.peer().equals(name)).toList());
      body.show(
          new Shown(desk.pairings.get(caller, team, name), list.identity(), list.mayNarrow()));
      WitnessList witnesses = desk.witnessing.list(caller, team);
      alarms.showAll(panel.open(witnesses));
      witnessing.show(witnesses.with(name).isPresent() ? witnesses : null);
    });
    return t("Peers · %s", name);
  }

  private Component draw(Shown shown) {
    PeerView peer = shown.peer();
    Section terms = Boxes.panel("Terms", terms(peer));
    if (shown.mayNarrow() && peer.state() != Peer.State.REVOKED) {
      Button revoke = new Button(t("Revoke the peer"), _ -> confirmRevocation(peer, null));
      revoke.addThemeVariants(ButtonVariant.LUMO_ERROR);
      terms.add(Boxes.row(new Button(t("Change the terms"), _ -> change(peer)), revoke));
    }
    Div keys = Boxes.div("rows");
    peer.keys().forEach(key -> keys.add(key(peer, key, shown.mayNarrow())));
    Div all = Boxes.stack(terms, Boxes.panel("Keys", keys));
    if (peer.state() == Peer.State.KEYLESS || peer.state() == Peer.State.REVOKED) {
      all.addComponentAsFirst(
          Tone.BAD.notice(
              "Nothing passes", Texts.prose(t("To go on, add the peer again with a new card."))));
    } else if (peer.dialect() == Dialect.WOUF && shown.own() != null) {
      all.add(Boxes.panel("What the WOUF team needs", PeerParts.forWouf(shown.own())));
    }
    return all;
  }

  private Members terms(PeerView peer) {
    PeerTerms terms = peer.terms();
    PeerRoute route = terms.route();
    Members members =
        new Members()
            .with("State", PeerParts.badge(peer.state()))
            .with(
                "What may pass",
                terms.kinds().isEmpty()
                    ? t("Nothing")
                    : terms.kinds().stream().map(Texts::label).collect(Collectors.joining(", ")))
            .with("Highest data class", Texts.label(terms.dataClass()))
            .with("Rate", t("%s envelopes an hour", terms.perHour()))
            .with("Expiry", Times.of(terms.expiresAt()))
            .with("How envelopes travel", PeerParts.way(route.way()));
    if (route.address() != null) {
      members.with("Address", Texts.code(route.address()));
    }
    if (route.credentialSecret() != null) {
      members.with(
          "Credential secret",
          new Anchor(Links.settings(team) + "/secrets", Texts.code(route.credentialSecret())));
    }
    return members
        .with("Encrypted", terms.encrypted() ? t("Yes") : t("No"))
        .with("Witnessing", terms.witness() ? t("Yes") : t("No"));
  }

  private Component key(PeerView peer, PeerView.Key key, boolean mayNarrow) {
    Span badge =
        switch (key.state()) {
          case CURRENT -> Tone.GOOD.badge("Current");
          case RETIRED -> Tone.PLAIN.badge("Retired");
          case REVOKED -> Tone.BAD.badge("Revoked");
          case VOID -> Tone.BAD.badge("No longer trusted");
        };
    Div facts =
        Boxes.div(
            "facts",
            new Span(
                key.handedOver()
                    ? t("handed over by the key before it")
                    : t("compared by a person")));
    if (key.endedAt() != null) {
      facts.add(around("since %s", Times.of(key.endedAt())));
    }
    Div row =
        Boxes.div(
            "row spread",
            Boxes.div(
                "stack tight", Boxes.row(PeerParts.fingerprint(key.fingerprint()), badge), facts));
    if (mayNarrow && key.state() != PeerKey.State.REVOKED) {
      row.add(
          Boxes.action(
              "Revoke", key.fingerprint(), () -> confirmRevocation(peer, key.fingerprint())));
    }
    return row;
  }

  private void change(PeerView peer) {
    TermsFields fields = new TermsFields(peer.dialect(), peer.terms(), null);
    Runnable save =
        () -> {
          desk.pairings.setTerms(SignedIn.caller(), team, peer.name(), fields.form());
          refreshAll();
        };
    Confirmation dialog =
        new Confirmation(
            t("Terms with %s", peer.name()),
            "Save",
            save,
            fields,
            Texts.hint(
                "Tighter terms hold at once. If any is looser, the whole change needs approval."));
    dialog.setWidth("42rem");
    dialog.open();
  }

  private void confirmRevocation(PeerView peer, @Nullable String key) {
    TextArea reason = Fields.reason();
    Runnable revoke =
        () -> {
          desk.pairings.revoke(SignedIn.caller(), team, peer.name(), key, reason.getValue());
          refreshAll();
        };
    new Confirmation(
            key == null ? t("Revoke the peer %s?", peer.name()) : t("Revoke the key %s?", key),
            "Revoke",
            revoke,
            Texts.prose(
                key == null
                    ? t("Nothing passes in either direction until you pair again.")
                    : t(
                        "Do this if somebody else may have it. It is never trusted again, and the keys that it has handed over to count only once a person has compared them.")),
            reason)
        .destructive()
        .open();
  }
}
