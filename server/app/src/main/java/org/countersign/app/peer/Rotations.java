package org.countersign.app.peer;

import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.spi.ObserverMethod;
import jakarta.inject.Inject;
import org.countersign.app.Service;
import org.countersign.app.authority.Decided;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.people.Caller;
import org.countersign.app.post.Handler;
import org.countersign.app.post.Outbox;
import org.countersign.app.post.StoredEnvelope;
import org.countersign.app.store.Database;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Terms;
import org.countersign.core.envelope.Body;
import org.countersign.core.envelope.Envelope;
import org.countersign.core.envelope.Kind;
import org.countersign.core.peer.IdentityView;
import org.countersign.core.peer.Peer;

/** Hands a team's new keys over to its peers, and takes theirs. */
@Service
public final class Rotations implements Handler {
  /** After the observer that rotates the ledger's key. */
  private static final int LATER = ObserverMethod.DEFAULT_PRIORITY + 1;

  private final Database database;
  private final Decisions decisions;
  private final Identities identities;
  private final Peers peers;
  private final Pairings pairings;
  private final Outbox outbox;

  @Inject
  Rotations(
      Database database,
      Decisions decisions,
      Identities identities,
      Peers peers,
      Pairings pairings,
      Outbox outbox) {
    this.database = database;
    this.decisions = decisions;
    this.identities = identities;
    this.peers = peers;
    this.pairings = pairings;
    this.outbox = outbox;
  }

  /** New signing, age and witness keys. It lets nobody in, and so needs no approval. */
  public IdentityView rotate(Caller caller, String teamName) {
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          team.require(caller.actor(), new Act.Federate());
          identities.reissue(team, caller.actor(), true, card -> handOver(team, card));
          return identities.view(tx, team.id()).orElseThrow();
        });
  }

  /** The card names the ledger's key, so peers are told when that changes. */
  void onDecision(@Observes @Priority(LATER) Decided decided) {
    LockedTeam team = decided.team();
    if (decided.approved()
        && decided.request().terms() instanceof Terms.Rotation
        && identities.card(team.tx(), team.id()).isPresent()) {
      String approver = decided.request().approval().orElseThrow().actor();
      identities.reissue(team, approver, false, card -> handOver(team, card));
    }
  }

  @Override
  public boolean handles(Kind kind) {
    return kind == Kind.ROTATION;
  }

  @Override
  public void arrived(LockedTeam team, Peer peer, StoredEnvelope stored, Envelope envelope) {
    if (envelope.body() instanceof Body.Rotation(String card)) {
      pairings.takeHandOver(team, peer, stored.signer(), card);
    }
  }

  private void handOver(LockedTeam team, String card) {
    for (Peer peer : peers.active(team.tx(), team.id())) {
      if (peer.allows(Kind.ROTATION)) {
        outbox.queue(team, peer.name(), new Body.Rotation(card));
      }
    }
  }
}
