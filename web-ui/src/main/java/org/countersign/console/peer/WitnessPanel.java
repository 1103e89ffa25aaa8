package org.countersign.console.peer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Section;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.component.textfield.TextArea;
import java.util.List;
import org.countersign.app.audit.LedgerProofs;
import org.countersign.app.people.Caller;
import org.countersign.app.witness.Witnessing;
import org.countersign.console.ledger.Downloads;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Deeds;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Members;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tick;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.witness.AlarmView;
import org.countersign.core.witness.WitnessList;
import org.jspecify.annotations.Nullable;

/** How far the team and one peer have cosigned each other's ledgers, and their alarms. */
record WitnessPanel(
    Witnessing witnessing, LedgerProofs proofs, String team, String peer, Runnable refresh) {
  /** An alarm that waits, for the top of the page. */
  record Open(AlarmView alarm, boolean maySettle) {}

  List<Open> open(WitnessList list) {
    return list.openWith(peer).stream().map(alarm -> new Open(alarm, list.maySettle())).toList();
  }

  Component alarm(Open open) {
    AlarmView alarm = open.alarm();
    Div actions = Boxes.row(download(alarm));
    if (open.maySettle()) {
      actions.addComponentAsFirst(new Button(t("Settle the alarm"), _ -> settle(alarm)));
    }
    return Tone.BAD.notice(
        alarm.own()
            ? "The peer reports a fork of this team's ledger"
            : "The peer's ledger has forked",
        Texts.prose(told(alarm.finding())),
        Texts.hint(
            alarm.own()
                ? "The peer cosigns nothing until it settles its own alarm. Find out whether this server's database was restored."
                : "Nothing more is cosigned until an approver settles this. Ask the peer, by another way, whether it has restored a database."),
        checkpoints(alarm),
        Deeds.of(team, "Recorded", alarm.raised()),
        actions);
  }

  Component draw(WitnessList list) {
    WitnessList.Pair pair = list.with(peer).orElseThrow();
    Members facts =
        new Members()
            .with("It has cosigned of your ledger", seen(pair.ours()))
            .with("Your ledger has", t("%s entries", list.size()))
            .with("You have cosigned of its ledger", seen(pair.theirs()));
    if (pair.offeredAt() != null) {
      facts.with("Asked, with no cosignature yet", Times.of(pair.offeredAt()));
    }
    if (pair.key() != null) {
      facts.with("Its witness key", Boxes.copyable("the key", pair.key()));
    }
    Section panel =
        Boxes.panel(
            "Witnessing",
            Texts.hint(
                pair.active()
                    ? "Each of you cosigns the other's checkpoints, so that neither can rewrite its ledger unseen."
                    : "No checkpoints pass now."),
            facts,
            actions(list, pair));
    list.alarms().stream()
        .filter(alarm -> alarm.peer().equals(peer))
        .forEach(alarm -> addIfSettled(panel, alarm));
    return panel;
  }

  private Component actions(WitnessList list, WitnessList.Pair pair) {
    Div actions = Boxes.row();
    if (list.mayAsk() && pair.active()) {
      actions.add(
          new Button(
              t("Ask for a cosignature"),
              _ -> {
                witnessing.ask(SignedIn.caller(), team, peer);
                refresh.run();
              }));
    }
    if (pair.ours() != null) {
      Caller caller = SignedIn.caller();
      actions.add(
          Downloads.link(
              t("Download the cosigned ledger"),
              team + ".jsonl",
              () -> proofs.export(caller, team, List.of(peer))));
    }
    return actions;
  }

  private void addIfSettled(Section panel, AlarmView alarm) {
    if (alarm.settled() != null) {
      panel.add(
          Boxes.div(
              "stack tight",
              Boxes.row(
                  Texts.code(alarm.id()),
                  Tone.PLAIN.badge(
                      alarm.own()
                          ? "Your ledger"
                          : alarm.accepted() ? "New history accepted" : "Old history kept"),
                  new Span(told(alarm.finding()))),
              Deeds.of(team, "Settled", alarm.settled()),
              Boxes.row(download(alarm))));
    }
  }

  private static Component seen(WitnessList.@Nullable Seen seen) {
    return seen == null
        ? new Span(t("Nothing"))
        : Boxes.row(new Span(t("%s entries", seen.size())), Times.of(seen.at()));
  }

  private static Component checkpoints(AlarmView alarm) {
    return Boxes.div(
        "stack tight",
        new Members()
            .with("Cosigned before", Texts.block(alarm.held()))
            .with("Offered now", Texts.block(alarm.offered())),
        Texts.hint(
            alarm.proved()
                ? "The ledger's key signed both. Their file proves the fork, with no server."
                : "Their file alone does not prove a fork. Compare each with an export of the ledger."));
  }

  private Component download(AlarmView alarm) {
    Caller caller = SignedIn.caller();
    return Downloads.link(
        t("Download both checkpoints"),
        alarm.id() + ".json",
        () -> {
          byte[] file = witnessing.file(caller, team, alarm.id()).getBytes(UTF_8);
          return out -> out.write(file);
        });
  }

  private void settle(AlarmView alarm) {
    TextArea reason = Fields.reason();
    Tick accept =
        new Tick(
            t("Accept the peer's new history"),
            "Your cosignature then vouches for a ledger that has lost entries. Without this, only the history from before the fork is cosigned.",
            false);
    accept.setVisible(!alarm.own());
    Runnable settle =
        () -> {
          witnessing.settle(
              SignedIn.caller(), team, alarm.id(), accept.isTicked(), reason.getValue());
          refresh.run();
        };
    new Confirmation(t("Settle the alarm %s?", alarm.id()), "Settle", settle, reason, accept)
        .open();
  }
}
