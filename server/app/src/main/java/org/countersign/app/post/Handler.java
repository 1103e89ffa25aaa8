package org.countersign.app.post;

import org.countersign.app.authority.LockedTeam;
import org.countersign.core.envelope.Envelope;
import org.countersign.core.envelope.Kind;
import org.countersign.core.peer.Peer;

/**
 * A service that is told of each envelope of its kinds, once, in the transaction that stores it.
 */
public interface Handler {
  boolean handles(Kind kind);

  /**
   * The envelope has passed every check, and the team may be halted. A {@link Refusal} rolls back
   * all that this call did, and is recorded as the envelope's.
   */
  void arrived(LockedTeam team, Peer peer, StoredEnvelope stored, Envelope envelope);
}
