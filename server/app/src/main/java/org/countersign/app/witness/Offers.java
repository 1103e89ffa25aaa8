package org.countersign.app.witness;

import jakarta.inject.Inject;
import java.util.List;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.PublishedLedger;
import org.countersign.app.peer.Peers;
import org.countersign.app.post.Outbox;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.envelope.Body;
import org.countersign.core.envelope.Kind;
import org.countersign.core.ledger.Chains;
import org.countersign.core.ledger.Hash;
import org.countersign.core.peer.Peer;
import org.countersign.core.peer.Way;
import org.countersign.core.witness.Offer;
import org.countersign.core.witness.SignedHead;

/** Sends the team's checkpoints to its witnesses. */
@Service
public final class Offers {
  private final Database database;
  private final Decisions decisions;
  private final Ledger ledger;
  private final Peers peers;
  private final Outbox outbox;

  @Inject
  Offers(Database database, Decisions decisions, Ledger ledger, Peers peers, Outbox outbox) {
    this.database = database;
    this.decisions = decisions;
    this.ledger = ledger;
    this.peers = peers;
    this.outbox = outbox;
  }

  /** For the timer. A peer that is reached by hand gets its offer with each file instead. */
  public void sendDue(TeamId id) {
    database.run(
        id.organisation(),
        tx -> {
          if (!due(tx, id).isEmpty()) {
            LockedTeam team = decisions.lock(tx, id);
            // Another replica may have come first.
            due(tx, id).forEach(peer -> send(team, peer.name()));
          }
        });
  }

  /** Before a file is written for the peer. */
  public void sendWithFile(LockedTeam team, Peer peer) {
    if (hasNews(team.tx(), team.id(), peer)) {
      send(team, peer.name());
    }
  }

  void send(LockedTeam team, String peer) {
    LastOffer last = LastOffer.to(team.tx(), team.id(), peer);
    SignedHead told = last.told();
    PublishedLedger published = ledger.published(team.tx(), team.id());
    Offer offer =
        published.fromTree(tree ->
            Offer.of(
                tree,
                published.checkpoint(),
                told == null ? null : told.checkpoint(),
                published::key));
    Hash oldRoot = offer.oldRoot();
    outbox.supersede(
        team,
        peer,
        new Body.Checkpoint(
            offer.head().note(),
            offer.oldSize(),
            offer.proof().stream().map(Hash::base64).toList(),
            oldRoot == null ? null : oldRoot.base64(),
            last.round()));
    new LastOffer(told, last.round(), published.size(), decisions.now(), last.tries() + 1)
        .keep(team, peer);
  }

  private List<Peer> due(Tx tx, TeamId team) {
    return peers.active(tx, team).stream()
        .filter(peer -> peer.terms().route().way() != Way.HAND)
        .filter(peer ->
            hasNews(tx, team, peer)
                && LastOffer.to(tx, team, peer.name()).hasRested(decisions.now()))
        .toList();
  }

  /** What the post itself records is no news, or each exchange would call for the next. */
  private static boolean hasNews(Tx tx, TeamId team, Peer peer) {
    return peer.allows(Kind.CHECKPOINT)
        && (LastOffer.to(tx, team, peer.name()).tries() > 0
            || tx.one(
                "select exists (select from ledger_entry where team_id = ? and leaf >= ? and chain <> ?)",
                row -> row.getBoolean(1),
                team.team(),
                new Cosignatures(tx, team).size(peer.name(), peer.witnessKey().orElseThrow()),
                Chains.POST));
  }
}
