package org.countersign.console.peer;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.UI;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.textfield.TextArea;
import com.vaadin.flow.component.textfield.TextField;
import org.countersign.app.people.Caller;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Links;
import org.countersign.console.page.Members;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tick;
import org.countersign.console.page.Tone;
import org.countersign.core.Refusal;
import org.countersign.core.envelope.Dialect;
import org.countersign.core.peer.CardView;
import org.countersign.core.peer.IdentityView;
import org.countersign.core.request.Changed;

/** Pairing in two steps: the peer's card, then its fingerprint and the terms. */
record PairDialogs(PeerDesk desk, Caller caller, String team, Runnable changed) {
  void open() {
    TextArea card =
        Fields.code(
            "The peer's card",
            "Paste it, or choose its file. For WOUF, give its public key or its line of allowed_signers.");
    card.setMinRows(5);
    TextField name =
        Fields.line("Name, for WOUF only", "", "Needed if you give a bare public key.");
    Runnable read =
        () ->
            compare(
                desk.pairings.inspect(caller, team, card.getValue(), name.getValue()),
                card.getValue());
    new Confirmation("Add a peer", "Continue", read, card, new CardUpload(card::setValue), name)
        .open();
  }

  private void compare(CardView offered, String card) {
    IdentityView own = desk.identities.get(caller, team);
    boolean wouf = offered.dialect() == Dialect.WOUF;
    Tick compared =
        new Tick(
            t("Their lead has told me the same fingerprint"),
            "Compare all of it, by telephone or in person. Anybody can make a card with this name.",
            false);
    TermsFields terms = new TermsFields(offered.dialect(), offered.terms(), offered);
    Runnable pair =
        () -> {
          if (!compared.isTicked()) {
            throw Refusal.badInput(
                "fingerprint-unchecked",
                "The fingerprint has not been compared.",
                "Compare it with the peer's lead, and tick the box.");
          }
          Changed done =
              desk.pairings.pair(
                  caller, team, card, offered.name(), offered.fingerprint(), terms.form());
          if (done.applied()) {
            UI.getCurrent().navigate(Links.peer(team, offered.name()));
          } else {
            changed.run();
          }
        };
    Div known =
        Tone.WARNING.notice(
            "You have a peer of this name",
            Texts.prose(t("These keys take the place of its current ones.")));
    known.setVisible(offered.known());
    Confirmation dialog =
        new Confirmation(
            t("Pair with %s?", offered.name()),
            "Request the pairing",
            pair,
            known,
            new Members().with("Their fingerprint", PeerParts.fingerprint(offered.fingerprint())),
            compared,
            new Members()
                .with(
                    "Yours, to tell them",
                    PeerParts.fingerprint(wouf ? own.sshFingerprint() : own.fingerprint())),
            terms,
            Texts.hint(
                "It happens once an approver agrees, or at once if you may approve it yourself. The other team must add your card too."));
    dialog.setWidth("42rem");
    dialog.open();
  }
}
