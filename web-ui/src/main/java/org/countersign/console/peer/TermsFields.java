package org.countersign.console.peer;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.select.Select;
import com.vaadin.flow.component.textfield.IntegerField;
import com.vaadin.flow.component.textfield.TextArea;
import com.vaadin.flow.component.textfield.TextField;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tick;
import org.countersign.core.envelope.Dialect;
import org.countersign.core.envelope.Kind;
import org.countersign.core.peer.CardView;
import org.countersign.core.peer.PeerRoute;
import org.countersign.core.peer.PeerTerms;
import org.countersign.core.peer.TermsForm;
import org.countersign.core.peer.Way;
import org.countersign.core.team.DataClass;
import org.jspecify.annotations.Nullable;

/** The fields of a peer's terms. */
final class TermsFields extends Div {
  private static final long serialVersionUID = 1L;

  private final Map<Kind, Tick> kinds = new EnumMap<>(Kind.class);
  private final Select<DataClass> dataClass =
      Fields.choice("Highest data class", List.of(DataClass.values()), Texts::label);
  private final IntegerField perHour = new IntegerField(t("Envelopes it may send in an hour"));
  private final String lastDay;
  private final TextField expires;
  private final Select<Way> way;
  private final TextField address;
  private final TextField secret;
  private final TextArea hostKey =
      Fields.code("Host key", "Only over SSH: what ssh-keyscan prints for the mailbox's host.");
  private final Tick encrypted;
  private final Tick witness;

  /** {@code card} offers its addresses. */
  TermsFields(Dialect dialect, PeerTerms terms, @Nullable CardView card) {
    boolean ours = dialect == Dialect.COUNTERSIGN;
    PeerRoute route = terms.route();
    Div ticks = Boxes.div("row kinds");
    ticks.getElement().setAttribute("role", "group").setAttribute("aria-label", t("What may pass"));
    for (Kind kind : PeerTerms.KINDS) {
      Tick tick = new Tick(Texts.label(kind), "", terms.kinds().contains(kind));
      kinds.put(kind, tick);
      ticks.add(tick);
    }
    dataClass.setValue(terms.dataClass());
    perHour.setValue(terms.perHour());
    lastDay = LocalDate.ofInstant(terms.expiresAt().minusSeconds(1), ZoneOffset.UTC).toString();
    expires = Fields.line("Expiry", lastDay, "The last day, or a span such as 90d.");
    way =
        Fields.choice(
            "How envelopes travel",
            Stream.of(Way.values()).filter(each -> ours || each != Way.HTTPS).toList(),
            PeerParts::way);
    way.setValue(route.way());
    address = Fields.line("Address", Objects.requireNonNullElse(route.address(), ""), "");
    secret =
        Fields.line(
            "Credential secret",
            Objects.requireNonNullElse(route.credentialSecret(), ""),
            "A name such as MAILBOX_TOKEN. An admin gives it, and then sets its value among the team's secrets.");
    hostKey.setValue(Objects.requireNonNullElse(route.hostKey(), ""));
    encrypted =
        new Tick(
            t("Encrypt what is sent"),
            "Whoever carries an envelope or hosts the mailbox cannot read it.",
            terms.encrypted());
    witness =
        new Tick(
            t("Witness each other's ledger"),
            "You see only its size and hash, and would notice if its history were rewritten.",
            terms.witness());
    encrypted.setVisible(ours);
    witness.setVisible(ours);
    way.addValueChangeListener(_ -> {
      address.setValue(
          way.getValue() == route.way() ? Objects.requireNonNullElse(route.address(), "") : "");
      fitWay(card);
    });
    fitWay(card);
    addClassName("stack");
    add(
        Boxes.div("stack tight", Texts.span("strong", t("What may pass")), ticks),
        Boxes.div("pair", dataClass, perHour),
        Boxes.div("pair", way, expires),
        address,
        secret,
        hostKey,
        encrypted,
        witness);
  }

  TermsForm form() {
    boolean mailbox = way.getValue() == Way.MAILBOX;
    return new TermsForm(
        List.copyOf(Tick.ticked(kinds)),
        dataClass.getValue(),
        Objects.requireNonNullElse(perHour.getValue(), 0),
        // The day's end would be later than the instant that it stands for, and so looser.
        expires.getValue().strip().equals(lastDay) ? null : expires.getValue(),
        way.getValue(),
        address.getValue(),
        mailbox ? secret.getValue() : null,
        mailbox ? hostKey.getValue() : null,
        encrypted.isTicked(),
        witness.isTicked());
  }

  private void fitWay(@Nullable CardView card) {
    boolean mailbox = way.getValue() == Way.MAILBOX;
    String offered = card == null ? null : mailbox ? card.mailbox() : card.inbox();
    address.setVisible(way.getValue() != Way.HAND);
    address.setHelperText(
        offered != null
            ? t("Leave it empty for the card's: %s", offered)
            : mailbox
                ? t("The git repository that both teams push to.")
                : t("The HTTPS inbox on the peer's card."));
    secret.setVisible(mailbox);
    hostKey.setVisible(mailbox);
  }
}
