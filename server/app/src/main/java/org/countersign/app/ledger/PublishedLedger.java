package org.countersign.app.ledger;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.countersign.core.ledger.Entry;
import org.countersign.core.ledger.Hash;
import org.countersign.core.ledger.KeyHistory;
import org.countersign.core.ledger.MerkleTree;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.Unverifiable;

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

  /** The leaf hashes of the entries of a kind below an index. It reads the whole ledger. */
  public List<Hash> hashesOf(String kind, long below) {
    List<Hash> hashes = new ArrayList<>();
    return Head.believed(() -> {
      try {
        Replay.whole(
            head.rows(),
            List.of(head.committed().checkpoint()),
            entry -> {
              if (entry.kind().equals(kind) && entry.index() < below) {
                hashes.add(entry.leafHash());
              }
            });
      } catch (Replay.Forked e) {
        throw new Unverifiable(String.valueOf(e.getMessage()), e);
      }
      return hashes;
    });
  }

  public List<Hash> inclusionProof(long index) {
    return Head.believed(() -> new MerkleTree(head.rows(), size()).inclusionProof(index));
  }

  /** Refuses with {@code ledger-altered} if the work finds that the stored hashes are wrong. */
  public <T> T fromTree(Function<MerkleTree, T> work) {
    return Head.believed(() -> work.apply(new MerkleTree(head.rows(), size())));
  }

  public long size() {
    return head.committed().size();
  }
}
