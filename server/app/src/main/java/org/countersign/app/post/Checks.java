package org.countersign.app.post;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.countersign.app.peer.Peers;
import org.countersign.app.peer.TeamIdentity;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.envelope.Opened;
import org.countersign.core.envelope.Receiver;
import org.countersign.core.envelope.Sealed;
import org.countersign.core.envelope.Sender;
import org.countersign.core.peer.Peer;

/** Checks lines against a team's identity and its peers' keys, within one transaction. */
final class Checks {
  private final Tx tx;
  private final TeamId team;
  private final TeamIdentity own;
  private final Peers peers;
  private List<Peer> known;

  Checks(Tx tx, TeamId team, TeamIdentity own, Peers peers) {
    this.tx = tx;
    this.team = team;
    this.own = own;
    this.peers = peers;
    // Now, so that no fault of the ledger is taken for a line's.
    known = peers.all(tx, team);
  }

  TeamIdentity own() {
    return own;
  }

  Optional<Peer> peer(String name) {
    return known.stream().filter(peer -> peer.name().equals(name)).findFirst();
  }

  /** After a hand-over of keys. */
  void readPeers() {
    known = peers.all(tx, team);
  }

  /** Refuses all but a current envelope of an active peer. It may still be a replay. */
  Opened open(Sealed sealed, Instant now) {
    Receiver receiver =
        new Receiver(
            own.name(),
            own.ageKeys(),
            name ->
                peer(name)
                    .map(peer ->
                        new Sender(
                            peer.dialect(),
                            Set.copyOf(peer.signingKeys(now)),
                            Set.copyOf(peer.revokedKeys()))));
    Opened opened = sealed.open(receiver, now);
    Optional<Refusal> closed = peer(sealed.header().from()).orElseThrow().closed(now);
    if (closed.isPresent()) {
      throw closed.get();
    }
    return opened;
  }
}
