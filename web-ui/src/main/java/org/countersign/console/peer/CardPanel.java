package org.countersign.console.peer;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.clipboard.Clipboard;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.component.notification.Notification;
import com.vaadin.flow.component.textfield.TextField;
import java.util.Objects;
import org.countersign.app.peer.Identities;
import org.countersign.app.people.Caller;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Fold;
import org.countersign.console.page.Links;
import org.countersign.console.page.Members;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.console.people.ShownOnce;
import org.countersign.core.envelope.Dialect;
import org.countersign.core.peer.IdentityView;
import org.countersign.core.peer.Peer;

/** The team's own card: making it, giving it away, and renewing its keys. */
record CardPanel(PeerDesk desk, Caller caller, String team, Runnable changed) {
  private static final String NAME_HELP =
      "Lower-case letters, digits and hyphens. Name your organisation in it: it cannot change once you have a peer.";

  Component first(boolean mayChange) {
    if (!mayChange) {
      return Boxes.empty(
          "This team has no peers", "A lead or an admin of the team can pair it with another.");
    }
    TextField name = Fields.line("Name among peers", Identities.suggestedName(team), NAME_HELP);
    name.setWidthFull();
    Problem problem = new Problem();
    Runnable make =
        () -> {
          desk.identities.set(caller, team, name.getValue(), null, null);
          changed.run();
        };
    return Boxes.panel(
        "Your card",
        Texts.prose(
            t(
                "Two leads pair by swapping cards and comparing a fingerprint. The server makes the keys and keeps them, and making a card sends nothing.")),
        name,
        problem,
        Boxes.row(Boxes.primary("Make the card", () -> problem.attempt(make))));
  }

  Component of(IdentityView own, boolean mayChange, boolean paired) {
    Members facts =
        new Members()
            .with("Name", Texts.name(own.name()))
            .with("Fingerprint", PeerParts.fingerprint(own.fingerprint()));
    if (own.inbox() != null) {
      facts.with("HTTPS inbox", Texts.code(own.inbox()));
    }
    if (own.mailbox() != null) {
      facts.with("Mailbox", Texts.code(own.mailbox()));
    }
    Div actions =
        Boxes.row(
            Links.download("Download the card", own.name() + ".card", own::card), copy(own.card()));
    if (mayChange) {
      actions.add(
          new Button(t("Edit the card"), _ -> edit(own, paired)),
          new Button(t("Rotate the keys"), _ -> confirmRotation()));
    }
    return Boxes.panel(
        "Your card",
        Texts.hint(
            "It holds no secret, so send it in any way. Tell the fingerprint in another, such as by telephone."),
        facts,
        actions,
        new Fold(new Span(t("The card as text")), () -> Texts.recorded(Texts.block(own.card()))),
        new Fold(
            new Span(t("For a peer that runs WOUF")),
            () -> Boxes.div("padded", PeerParts.forWouf(own))));
  }

  private static Button copy(String card) {
    Button copy = new Button(t("Copy the card"));
    Clipboard.onClick(copy)
        .writeText(
            card,
            _ -> Notification.show(t("Copied the card.")),
            _ ->
                Notification.show(
                    t("The browser did not allow that. Select the text to copy it.")));
    return copy;
  }

  private void edit(IdentityView own, boolean paired) {
    TextField name = Fields.line("Name among peers", own.name(), NAME_HELP);
    name.setReadOnly(paired);
    TextField inbox =
        Fields.line(
            "HTTPS inbox",
            Objects.requireNonNullElse(own.inbox(), ""),
            "The address at which peers reach this server. Empty if they cannot.");
    TextField mailbox =
        Fields.line(
            "Mailbox",
            Objects.requireNonNullElse(own.mailbox(), ""),
            "A git repository that you offer to peers, if any.");
    Runnable save =
        () -> {
          desk.identities.set(caller, team, name.getValue(), inbox.getValue(), mailbox.getValue());
          changed.run();
        };
    new Confirmation("Edit the card", "Save", save, name, inbox, mailbox).open();
  }

  private void confirmRotation() {
    Runnable rotate =
        () -> {
          IdentityView own = desk.rotations.rotate(caller, team);
          changed.run();
          if (desk.pairings.list(caller, team).peers().stream()
              .anyMatch(
                  peer -> peer.dialect() == Dialect.WOUF && peer.state() != Peer.State.REVOKED)) {
            ShownOnce.open(t("Tell each WOUF peer"), _ -> PeerParts.forWouf(own));
          }
        };
    new Confirmation(
            "Rotate the keys?",
            "Rotate",
            rotate,
            Texts.prose(
                t(
                    "Each Countersign peer is sent the new keys, signed by the old one. A WOUF peer refuses new envelopes until it has the new line.")),
            Texts.prose(
                t(
                    "If somebody else may have the old key, also ask each peer to revoke it and to pair with your new card.")))
        .open();
  }
}
