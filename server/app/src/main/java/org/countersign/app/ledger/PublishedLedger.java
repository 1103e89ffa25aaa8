package org.countersign.app.ledger;

import java.util.List;
import org.countersign.core.ledger.Entry;
import org.countersign.core.ledger.Hash;
import org.countersign.core.ledger.MerkleTree;

/** A ledger as far as it may be shown to others: committed, and under a checkpoint that is kept. */
public final class PublishedLedger {
  private final LedgerRows rows;
  private final Head head;

  PublishedLedger(LedgerRows rows, Head head) {
    this.rows = rows;
    this.head = head;
  }

  /** The signed note. */
  public String checkpoint() {
    return head.committed().sign(head.key());
  }

  public List<Entry> chain(String chain) {
    return head.chain(rows, chain).stream().filter(entry -> entry.index() < size()).toList();
  }

  public List<Hash> inclusionProof(long index) {
    return Head.believed(() -> new MerkleTree(rows, size()).inclusionProof(index));
  }

  private long size() {
    return head.committed().size();
  }
}
