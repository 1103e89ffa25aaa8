package org.countersign.app.ledger;

import org.countersign.core.ledger.Entry;
import org.countersign.core.ledger.Hash;

/** The last entry of a chain. */
record Tip(long index, Hash hash) {
  static Tip of(Entry entry) {
    return new Tip(entry.index(), entry.leafHash());
  }
}
