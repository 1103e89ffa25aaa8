package org.countersign.app.post;

import java.util.Map;
import java.util.Optional;
import org.countersign.app.authority.LockedTeam;
import org.countersign.core.authority.Authority;
import org.countersign.core.envelope.Body;
import org.countersign.core.envelope.Kind;
import org.countersign.core.post.Arrival;
import org.countersign.core.post.EnvelopeState;

/**
 * Takes a peer's receipts. One only ever moves an envelope forward, so they may come twice and in
 * any order, and none needs to be stored.
 */
record Receipts(LockedTeam team) {
  Arrival take(String peer, Body.Receipt receipt) {
    EnvelopeState told =
        switch (receipt.outcome()) {
          case DELIVERED -> EnvelopeState.DELIVERED;
          case APPLIED -> EnvelopeState.APPLIED;
          case DECLINED -> EnvelopeState.DECLINED;
          case REFUSED -> EnvelopeState.REFUSED;
        };
    Optional<StoredEnvelope> moved =
        StoredEnvelope.byId(team.tx(), team.id(), peer, false, receipt.envelope())
            .filter(sent -> sent.kind() != Kind.RECEIPT && progress(told) > progress(sent.state()));
    moved.ifPresent(sent ->
        new EnvelopeRows(team)
            .move(sent, told, sent.erased() ? null : receipt.reason(), Authority.SERVER, Map.of()));
    return new Arrival(
        moved.isPresent() ? Arrival.Outcome.HANDLED : Arrival.Outcome.DOUBLED, null, null, null);
  }

  /** One that was given up may have arrived after all. */
  private static int progress(EnvelopeState state) {
    return switch (state) {
      case HELD, QUEUED, SENT, FAILED -> 0;
      case DELIVERED -> 1;
      case APPLIED, DECLINED, REFUSED -> 2;
    };
  }
}
