package org.countersign.console.peer;

import jakarta.inject.Inject;
import org.countersign.app.Service;
import org.countersign.app.peer.Identities;
import org.countersign.app.peer.Pairings;
import org.countersign.app.peer.Rotations;
import org.countersign.app.team.Teams;

/** The services behind the peers' pages. */
@Service
final class PeerDesk {
  final Teams teams;
  final Pairings pairings;
  final Identities identities;
  final Rotations rotations;

  @Inject
  PeerDesk(Teams teams, Pairings pairings, Identities identities, Rotations rotations) {
    this.teams = teams;
    this.pairings = pairings;
    this.identities = identities;
    this.rotations = rotations;
  }
}
