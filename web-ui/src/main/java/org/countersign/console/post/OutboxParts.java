package org.countersign.console.post;

import static org.countersign.console.page.Words.around;
import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.FederationTab;
import org.countersign.console.page.Links;
import org.countersign.console.page.Members;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.core.peer.Way;
import org.countersign.core.post.CarriedFile;
import org.countersign.core.post.EnvelopeState;
import org.countersign.core.post.OutboxView;
import org.countersign.core.post.Tally;

/** Draws the lines of the outbox. */
final class OutboxParts {
  private OutboxParts() {}

  static Component way(OutboxView.PeerWay way, Component actions) {
    Span name = Texts.name(way.peer());
    name.addClassName("strong");
    Members facts = new Members().with(t("Waiting to leave"), Integer.toString(way.waiting()));
    if (way.pulledAt() != null) {
      facts.with(t("Last pull"), Times.of(way.pulledAt()));
    }
    Div row =
        Boxes.div(
            "stack tight",
            Boxes.div("row spread", Boxes.row(name, Tone.PLAIN.badge(label(way.way()))), actions),
            facts);
    way.stopped()
        .forEach(ref ->
            row.add(Tone.BAD.notice("The mailbox is stopped", Texts.prose(told(ref.reason())))));
    if (way.problem() != null) {
      row.add(Tone.WARNING.notice("Not everything gets through", sentence(way.problem())));
    }
    return row;
  }

  static Component outgoing(String team, OutboxView.Outgoing sent, Component action) {
    Div title =
        Boxes.row(
            new Anchor(Links.thread(team, sent.name()), sent.name()),
            new Span(Texts.label(sent.kind())),
            around("to %s", Texts.name(sent.peer())),
            badge(sent.state()));
    Div row =
        Boxes.div(
            "stack tight",
            Boxes.div("row spread", title, Boxes.row(Times.of(sent.queuedAt()), action)));
    if (sent.remark() != null) {
      // A declined one has the peer's own words.
      row.add(
          sent.state() == EnvelopeState.DECLINED
              ? Texts.prose(sent.remark())
              : sentence(sent.remark()));
    }
    if (sent.nextTryAt() != null) {
      row.add(
          new Members()
              .with(t("Attempts"), Integer.toString(sent.attempts()))
              .with(t("Next try"), Times.of(sent.nextTryAt())));
    }
    return row;
  }

  static Component refusal(OutboxView.RefusalCount count) {
    Div title =
        Boxes.row(
            Texts.code(count.code()),
            count.peer() == null ? new Span(t("Unknown sender")) : Texts.name(count.peer()),
            Tone.PLAIN.badge(label(count.way())),
            Texts.span("hint", count.times() + "×"));
    return Boxes.div(
        "stack tight",
        Boxes.div("row spread", title, Times.of(count.lastAt())),
        sentence(count.lastReason()));
  }

  static Component tally(String team, String source, Tally tally) {
    Div notice =
        (tally.refused() == 0 ? Tone.GOOD : Tone.WARNING)
            .notice(
                t("What came from %s", source),
                new Members()
                    .with(t("Held for a person"), Integer.toString(tally.held().size()))
                    .with(t("Handled by the server"), Integer.toString(tally.handled()))
                    .with(t("Already here"), Integer.toString(tally.doubled()))
                    .with(t("Refused"), Integer.toString(tally.refused())));
    tally.refusals().stream()
        .map(Tally.Refused::reason)
        .distinct()
        .limit(5)
        .forEach(reason -> notice.add(sentence(reason)));
    if (!tally.held().isEmpty()) {
      notice.add(new Anchor(FederationTab.QUARANTINE.address(team), t("Open the quarantine")));
    }
    return notice;
  }

  static Component exported(CarriedFile file) {
    if (file.envelopes() == 0) {
      return Tone.PLAIN.notice(t("Nothing is outstanding for %s.", file.peer()));
    }
    Div notice =
        Tone.GOOD.notice(
            t("The file for %s is ready", file.peer()),
            Texts.prose(t("Envelopes and receipts in it: %s.", file.envelopes())),
            Boxes.row(
                Links.download(
                    "Download the file", "to-%s.jsonl".formatted(file.peer()), file::text)));
    if (file.more()) {
      notice.add(Texts.hint("More is waiting. Export again, into another file."));
    }
    return notice;
  }

  private static Component sentence(String said) {
    return Texts.prose(Texts.withoutCommands(told(said)));
  }

  private static String label(Way way) {
    return switch (way) {
      case MAILBOX -> t("Git mailbox");
      case HTTPS -> "HTTPS";
      case HAND -> t("By hand");
    };
  }

  private static Span badge(EnvelopeState state) {
    Tone tone =
        switch (state) {
          case HELD, QUEUED, SENT -> Tone.PLAIN;
          case DELIVERED, APPLIED -> Tone.GOOD;
          case DECLINED -> Tone.WARNING;
          case REFUSED, FAILED -> Tone.BAD;
        };
    return tone.badge(Texts.label(state));
  }
}
