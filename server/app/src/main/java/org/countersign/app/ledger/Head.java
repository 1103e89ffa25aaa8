package org.countersign.app.ledger;

import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.countersign.app.monitoring.Metric;
import org.countersign.core.Refusal;
import org.countersign.core.ledger.Chains;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.ledger.Entry;
import org.countersign.core.ledger.Hash;
import org.countersign.core.ledger.KeyHistory;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.Unverifiable;
import org.jspecify.annotations.Nullable;

/**
 * Where a ledger ends for one transaction, with what it has appended. Rows are believed only as far
 * as their hashes lead to a tip that the server knows.
 */
final class Head {
  private final KnownLedger known;
  private final LedgerRows rows;
  private final @Nullable Verified base;
  private final Extension ledger;
  private @Nullable SigningKey key;

  Head(KnownLedger known, LedgerRows rows, Verified base) {
    this.known = known;
    this.rows = rows;
    this.base = base;
    this.ledger = new Extension(base);
  }

  /** Of a new ledger. */
  Head(KnownLedger known, LedgerRows rows, SigningKey first) {
    this.known = known;
    this.rows = rows;
    this.base = null;
    this.ledger = new Extension();
    this.key = first;
  }

  /** Reads rows, and refuses if they are not what the server wrote. */
  static <T> T believed(Supplier<T> read) {
    try {
      return read.get();
    } catch (Unverifiable e) {
      Metric.COUNTERSIGN_LEDGER_STOPS_TOTAL.count();
      throw new Refusal(
          Refusal.Kind.REFUSED,
          "ledger-altered",
          "The team's ledger was changed in the database. " + e.getMessage(),
          "`countersign ledger audit` names each change. Restore the ledger's rows from a backup.",
          e);
    }
  }

  LedgerRows rows() {
    return rows;
  }

  /** The ledger without what this transaction has appended. */
  Verified committed() {
    return Objects.requireNonNull(base, "The ledger has no committed entry yet.");
  }

  SigningKey committedKey() {
    return known.signer(rows.tx(), committed().keys().current());
  }

  KeyHistory keys() {
    return ledger.keys();
  }

  long size() {
    return ledger.size();
  }

  /** Only for the holder of the lock, for whom no other entry can arrive. */
  Entry append(Entry.Draft draft, List<LedgerRows.Text> texts) {
    if (key == null) {
      key = committedKey();
    }
    Entry entry = draft.sign(size(), ledger.tip(draft.chain()).map(Tip::hash).orElse(null), key);
    rows.insert(entry, ledger.add(entry), texts);
    return entry;
  }

  /** After the entry that hands over to this key. */
  void signWith(SigningKey next) {
    key = next;
  }

  /** Of a chain that has an entry. */
  Hash tip(String chain) {
    return ledger
        .tip(chain)
        .orElseThrow(() -> new IllegalArgumentException("The chain " + chain + " has no entry."))
        .hash();
  }

  List<Entry> chain(String chain) {
    return ledger.tip(chain).map(tip -> believed(() -> upTo(tip, chain))).orElse(List.of());
  }

  /** To be run once the transaction has committed. */
  void keep() {
    if (key != null && size() > (base == null ? 0 : base.size())) {
      Checkpoint checkpoint = ledger.checkpoint();
      if (base != null) {
        known.committed(base, ledger);
      }
      known.keep(checkpoint, key);
    }
  }

  private List<Entry> upTo(Tip tip, String chain) {
    List<LedgerRows.Row> stored = rows.chain(chain, tip.index());
    List<Entry> entries = stored.stream().map(row -> Entry.parse(row.entry(), row.leaf())).toList();
    try {
      Chains.requireWhole(chain, entries);
      if (entries.isEmpty() || !Tip.of(entries.getLast()).equals(tip)) {
        throw new Unverifiable(
            "Entry %d, the last of its chain, is missing or is another.".formatted(tip.index()));
      }
      return entries;
    } catch (Unverifiable e) {
      // An edit breaks the link after it. The signatures say which entry it was.
      stored.forEach(row -> keys().open(row.entry(), row.leaf()));
      throw e;
    }
  }
}
