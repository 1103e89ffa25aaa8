package org.countersign.app.ledger;

import java.util.Map;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.ledger.Frontier;
import org.countersign.core.ledger.Hash;
import org.countersign.core.ledger.KeyHistory;

/**
 * What follows from a ledger's committed entries, each of which this server has read or written.
 *
 * @param frontier never appended to
 * @param last the leaf hash of the last entry
 * @param tips of all chains. It is shared with later readings, so a tip may be newer than the rest.
 */
record Verified(Frontier frontier, Hash last, KeyHistory keys, Map<String, Tip> tips) {
  long size() {
    return frontier.size();
  }

  Checkpoint checkpoint() {
    return new Checkpoint(frontier.size(), frontier.root());
  }
}
