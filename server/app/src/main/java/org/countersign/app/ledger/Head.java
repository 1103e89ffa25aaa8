package org.countersign.app.ledger;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.countersign.core.Refusal;
import org.countersign.core.ledger.Chains;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.ledger.Entry;
import org.countersign.core.ledger.Frontier;
import org.countersign.core.ledger.Hash;
import org.countersign.core.ledger.MerkleProofs;
import org.countersign.core.ledger.MerkleTree;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.Unverifiable;

/**
 * Where a ledger ends, as one transaction has verified it. Rows are believed only as far as they
 * lead to this root.
 */
final class Head {
  private static final int PAGE = 1000;

  private final SigningKey key;
  private final Frontier frontier;
  private final Checkpoint committed;
  private final Map<String, Hash> tips = new HashMap<>();

  Head(SigningKey key, Frontier frontier) {
    this.key = key;
    this.frontier = frontier;
    this.committed = new Checkpoint(frontier.size(), frontier.root());
  }

  /** Goes on from the frontier of the kept checkpoint over the entries committed since. */
  static Head after(Frontier kept, LedgerRows rows, SigningKey key) {
    List<Entry> page;
    do {
      page = rows.from(kept.size(), PAGE);
      for (Entry entry : page) {
        if (entry.index() != kept.size()) {
          throw new Unverifiable("Entry " + kept.size() + " is missing.");
        }
        kept.append(entry.leafHash());
      }
    } while (page.size() == PAGE);
    if (kept.size() == 0) {
      throw new Unverifiable("Entry 0 is missing.");
    }
    return new Head(key, kept);
  }

  /** Reads rows, and refuses if they are not what the server wrote. */
  static <T> T believed(Supplier<T> read) {
    try {
      return read.get();
    } catch (Unverifiable e) {
      throw new Refusal(
          Refusal.Kind.REFUSED,
          "ledger-altered",
          "The team's ledger was changed in the database. " + e.getMessage(),
          "Find out who changed it, and restore the ledger's rows from a backup.",
          e);
    }
  }

  SigningKey key() {
    return key;
  }

  /** The ledger without what this transaction has appended. */
  Checkpoint committed() {
    return committed;
  }

  Checkpoint current() {
    return new Checkpoint(frontier.size(), frontier.root());
  }

  long size() {
    return frontier.size();
  }

  Entry append(LedgerRows rows, Entry.Draft draft) {
    Entry entry = draft.sign(size(), tip(rows, draft.chain()).orElse(null), key);
    rows.insert(entry, frontier.append(entry.leafHash()));
    tips.put(entry.chain(), entry.leafHash());
    return entry;
  }

  /** Only for the holder of the lock, for whom no other entry can arrive. */
  Optional<Hash> tip(LedgerRows rows, String chain) {
    return Optional.ofNullable(tips.get(chain))
        .or(() -> believed(() -> rows.last(chain).map(tip -> included(rows, chain, tip))));
  }

  List<Entry> chain(LedgerRows rows, String chain) {
    return believed(() -> {
      List<Entry> entries = rows.chain(chain, size());
      Chains.requireWhole(chain, entries);
      if (!entries.isEmpty()) {
        included(rows, chain, entries.getLast());
      }
      return entries;
    });
  }

  // A signature is not enough: an entry of a transaction that was rolled back has one too.
  private Hash included(LedgerRows rows, String chain, Entry entry) {
    if (!entry.chain().equals(chain)) {
      throw new Unverifiable("Entry " + entry.index() + " belongs to another chain.");
    }
    if (entry.index() >= size()
        || !MerkleProofs.provesInclusion(
            new MerkleTree(rows, size()).inclusionProof(entry.index()),
            entry.leafHash(),
            entry.index(),
            size(),
            frontier.root())) {
      throw new Unverifiable("Entry " + entry.index() + " does not lead to the checkpoint.");
    }
    return entry.leafHash();
  }
}
