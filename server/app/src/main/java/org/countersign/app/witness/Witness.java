package org.countersign.app.witness;

import jakarta.inject.Inject;
import java.util.List;
import java.util.Objects;
import org.countersign.app.Service;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.peer.Identities;
import org.countersign.app.peer.Peers;
import org.countersign.app.post.Handler;
import org.countersign.app.post.Outbox;
import org.countersign.app.post.StoredEnvelope;
import org.countersign.core.Refusal;
import org.countersign.core.envelope.Body;
import org.countersign.core.envelope.Envelope;
import org.countersign.core.envelope.Kind;
import org.countersign.core.peer.Peer;
import org.countersign.core.signature.Unverifiable;
import org.countersign.core.witness.Cosignature;
import org.countersign.core.witness.Fork;
import org.countersign.core.witness.Offer;
import org.countersign.core.witness.Offer.Ruling;

/**
 * The team as its peers' witness. It compares and stores under the team's lock, and its answer
 * leaves after the commit. A cosignature is no entry, or two witnesses would never come to rest.
 */
@Service
final class Witness implements Handler {
  private final Peers peers;
  private final Identities identities;
  private final Outbox outbox;
  private final ForkAlarms alarms;

  @Inject
  Witness(Peers peers, Identities identities, Outbox outbox, ForkAlarms alarms) {
    this.peers = peers;
    this.identities = identities;
    this.outbox = outbox;
    this.alarms = alarms;
  }

  @Override
  public boolean handles(Kind kind) {
    return kind == Kind.CHECKPOINT;
  }

  @Override
  public void arrived(LockedTeam team, Peer peer, StoredEnvelope stored, Envelope envelope) {
    Body.Checkpoint body = (Body.Checkpoint) envelope.body();
    Offer offer = read(body, peer);
    String origin = offer.head().origin();
    WitnessedHead held = WitnessedHead.of(team.tx(), team.id(), origin).orElse(null);
    if (held == null) {
      WitnessedHead.keep(team, peer.name(), offer.head());
    } else {
      requireOwner(team, peer, held);
      List<Alarm> earlier = alarms.about(team, origin);
      // What was on its way when an alarm was settled must not raise it again.
      if (earlier.stream().noneMatch(Alarm::isOpen)
          && Objects.requireNonNullElse(body.round(), 0) == earlier.size()) {
        switch (offer.against(held.head())) {
          case Ruling.Advance _ -> WitnessedHead.keep(team, peer.name(), offer.head());
          case Ruling.Alarm(Fork fork) ->
              alarms.raise(team, Alarm.FOUND, peer.name(), fork, peer.ledgerKeys());
          case Ruling.Repeat _ -> {}
        }
      }
    }
    answer(team, peer.name(), origin);
  }

  /** Says all that the peer needs to know, so that any answer makes up for those that were lost. */
  void answer(LockedTeam team, String peer, String origin) {
    String note = WitnessedHead.of(team.tx(), team.id(), origin).orElseThrow().head().note();
    List<Alarm> raised = alarms.about(team, origin);
    int round = (int) raised.stream().filter(alarm -> !alarm.isOpen()).count();
    Body.Cosignature body =
        round < raised.size()
            ? new Body.Cosignature(note, round, raised.getLast().fork().text())
            : new Body.Cosignature(
                Cosignature.add(
                    note,
                    identities.require(team.tx(), team.id()).witnessKey(),
                    team.decisions().now()),
                round,
                null);
    outbox.supersede(team, peer, body);
  }

  private void requireOwner(LockedTeam team, Peer peer, WitnessedHead held) {
    if (!held.peer().equals(peer.name())
        && !peers.get(team.tx(), team.id(), held.peer()).revoked()) {
      throw Refusal.refused(
          "origin-taken",
          "The peer %s names the ledger of another peer as its own.".formatted(peer.name()),
          "Find out whose ledger it is, and revoke the other peer.");
    }
  }

  private static Offer read(Body.Checkpoint body, Peer peer) {
    try {
      Offer offer = Offer.read(body.note(), body.oldSize(), body.oldRoot(), body.proof());
      offer.head().requireSignedBy(peer.ledgerKeys());
      return offer;
    } catch (Unverifiable e) {
      throw Refusal.refused(
          "checkpoint-invalid",
          e.getMessage(),
          "If the peer has a new ledger key, it passes once the hand-over has come.");
    }
  }
}
