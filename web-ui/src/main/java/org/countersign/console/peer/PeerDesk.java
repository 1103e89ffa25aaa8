package org.countersign.console.peer;

import jakarta.inject.Inject;
import org.countersign.app.Service;
import org.countersign.app.audit.LedgerProofs;
import org.countersign.app.peer.Identities;
import org.countersign.app.peer.Pairings;
import org.countersign.app.peer.Rotations;
import org.countersign.app.team.Teams;
import org.countersign.app.witness.Witnessing;

/** The services behind the peers' pages. */
@Service
final class PeerDesk {
  final Teams teams;
  final Pairings pairings;
  final Identities identities;
  final Rotations rotations;
  final Witnessing witnessing;
  final LedgerProofs proofs;

  @Inject
  PeerDesk(
      Teams teams,
      Pairings pairings,
      Identities identities,
      Rotations rotations,
      Witnessing witnessing,
      LedgerProofs proofs) {
    this.teams = teams;
    this.pairings = pairings;
    this.identities = identities;
    this.rotations = rotations;
    this.witnessing = witnessing;
    this.proofs = proofs;
  }
}
