package org.countersign.app.quarantine;

import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import org.countersign.app.Service;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.people.Caller;
import org.countersign.app.people.People;
import org.countersign.app.post.StoredEnvelope;
import org.countersign.app.post.StoredEnvelopes;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.Named;
import org.countersign.core.authority.Authority;
import org.countersign.core.post.EnvelopeState;
import org.countersign.core.quarantine.Content;
import org.countersign.core.quarantine.EnvelopeView;
import org.jspecify.annotations.Nullable;

/** Puts together what a reader gets of an envelope. */
@Service
final class EnvelopeViews {
  private final Ledger ledger;
  private final StoredEnvelopes envelopes;

  @Inject
  EnvelopeViews(Ledger ledger, StoredEnvelopes envelopes) {
    this.ledger = ledger;
    this.envelopes = envelopes;
  }

  /** Whether the team has written it, or a person has taken it in. */
  static boolean isAdmitted(StoredEnvelope stored) {
    return !stored.incoming() || stored.state() == EnvelopeState.APPLIED;
  }

  /** With {@code evenUnapplied}, it has the content of one that is held or was declined. */
  EnvelopeView of(
      Tx tx,
      TeamId team,
      Caller caller,
      StoredEnvelope stored,
      boolean evenUnapplied,
      EnvelopeView.@Nullable Hold hold) {
    boolean withheld = !isAdmitted(stored) && !evenUnapplied;
    List<EnvelopeView.Stage> history = new ArrayList<>();
    for (RecordedEntry entry : ledger.chain(tx, team, stored.chain())) {
      Named.parse(EnvelopeState.class, entry.kind().replaceFirst("^envelope-", ""))
          .ifPresent(state ->
              history.add(
                  new EnvelopeView.Stage(
                      state,
                      entry.actor().equals(Authority.SERVER)
                          ? null
                          : People.nameOf(tx, entry.actor()),
                      entry.time(),
                      entry.index())));
    }
    // A receipt's reason is a peer's text that nobody applies.
    String remark = InPerson.is(caller) ? stored.remark() : null;
    return new EnvelopeView(
        Access.row(tx, team).name(),
        new EnvelopeNotes(tx, team).line(stored),
        stored.id(),
        stored.header().dialect(),
        signer(tx, team, stored),
        stored.encrypted(),
        withheld || stored.erased() ? List.of() : content(tx, team, stored).shown(),
        stored.erased(),
        withheld,
        remark == null ? null : Content.shown(remark),
        history,
        hold);
  }

  Content content(Tx tx, TeamId team, StoredEnvelope stored) {
    return Content.of(envelopes.open(tx, team, stored).body());
  }

  /** As its first entry has it, since the row is not signed. */
  String signer(Tx tx, TeamId team, StoredEnvelope stored) {
    return ledger.chain(tx, team, stored.chain()).stream()
        .findFirst()
        .map(first -> first.data().path("signer").asString(""))
        .orElse("");
  }
}
