package org.countersign.app.ledger;

import java.util.List;
import org.countersign.core.ledger.Entry;
import org.countersign.core.ledger.Hash;
import org.countersign.core.ledger.KeyHistory;
import org.countersign.core.ledger.MerkleTree;
import org.countersign.core.signature.SigningKey;

/** A ledger as far as it may be shown to others: committed, and under a checkpoint that is kept. */
public final class PublishedLedger {
  private final Head head;
  private final String checkpoint;

  PublishedLedger(Head head, String checkpoint) {
    this.head = head;
    this.checkpoint = checkpoint;
  }

  /** The signed note. */
  public String checkpoint() {
    return checkpoint;
  }

  /** The key that signed the checkpoint. */
  public SigningKey key() {
    return head.committedKey();
  }

  public KeyHistory keys() {
    return head.committed().keys();
  }

  public List<Entry> chain(String chain) {
    return head.chain(chain).stream().filter(entry -> entry.index() < size()).toList();
  }

  public List<Hash> inclusionProof(long index) {
    return Head.believed(() -> new MerkleTree(head.rows(), size()).inclusionProof(index));
  }

  private long size() {
    return head.committed().size();
  }
}
