package org.countersign.app.audit;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.ledger.Entry;
import org.countersign.core.ledger.Frontier;
import org.countersign.core.ledger.Hash;
import org.countersign.core.signature.Unverifiable;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/**
 * Checks a ledger's rows in their order. A faulty entry also spoils the hashes above it and the
 * link after it. Those are not reported again, so that each finding is a change that someone made.
 */
final class Walk {
  /** Holds the place of a missing entry in the tree. */
  private static final Hash STAND_IN = Hash.ofLeaf(new byte[0]);

  private record Tip(long index, Hash hash) {}

  private final LedgerKeys keys;
  private final @Nullable Checkpoint kept;
  private final Findings findings;
  private final Frontier frontier = new Frontier();
  private final Map<String, Tip> tips = new HashMap<>();
  private long next;
  private long lastFault = -1;

  Walk(LedgerKeys keys, @Nullable Checkpoint kept, Findings findings) {
    this.keys = keys;
    this.kept = kept;
    this.findings = findings;
  }

  void next(StoredEntry row) {
    if (row.leaf() > next) {
      skipTo(row.leaf());
    }
    next = row.leaf() + 1;
    try {
      Entry entry = keys.open(row);
      checkCopies(row, entry);
      checkLink(entry);
    } catch (Unverifiable e) {
      fault(row.leaf(), e.getMessage());
    }
    if (frontier.size() == row.leaf()) {
      checkSubtrees(row, frontier.append(Hash.ofLeaf(row.bytes())));
      checkRoot();
    }
  }

  void end() {
    if (kept != null && next < kept.size()) {
      findings.add(
          "%s cut off: the checkpoint that is kept outside the database covers %d."
              .formatted(range(next, kept.size() - 1), kept.size()));
    } else if (next == 0) {
      findings.add("The ledger has no entries.");
    }
  }

  private void skipTo(long leaf) {
    fault(
        leaf - 1,
        range(next, leaf - 1)
            + (kept == null || leaf <= kept.size() ? " deleted." : " deleted, or never written."));
    // Only a signed size bounds this work: a row may claim any index.
    while (kept != null && leaf < kept.size() && frontier.size() < leaf) {
      frontier.append(STAND_IN);
    }
  }

  private void checkCopies(StoredEntry row, Entry entry) {
    if (!row.chain().equals(entry.chain())) {
      findings.add(
          "Entry %d is filed under the chain %s, but was signed for %s."
              .formatted(
                  row.leaf(), Printable.quoted(row.chain()), Printable.quoted(entry.chain())));
    }
    row.alteredTexts(entry).forEach(findings::add);
  }

  private void checkLink(Entry entry) {
    Tip tip = tips.put(entry.chain(), new Tip(entry.index(), entry.leafHash()));
    if (tip == null) {
      if (entry.previous().isPresent() && lastFault < 0) {
        findings.add(
            "Entry %d follows an entry that its chain does not have.".formatted(entry.index()));
      }
    } else if (!entry.previous().equals(Optional.of(tip.hash().hex())) && lastFault < tip.index()) {
      findings.add(
          "Entry %d does not follow entry %d, the one before it in its chain."
              .formatted(entry.index(), tip.index()));
    }
  }

  private void checkSubtrees(StoredEntry row, List<Hash> computed) {
    long leaf = row.leaf();
    byte[] stored = row.subtrees();
    if (stored.length != computed.size() * Hash.BYTES) {
      if (lastFault < leaf) {
        findings.add("The hashes that are stored with entry %d are damaged.".formatted(leaf));
      }
      return;
    }
    for (int level = 0; level < computed.size(); level++) {
      long first = leaf + 1 - (1L << level);
      int at = level * Hash.BYTES;
      if (first > lastFault
          && !Arrays.equals(
              stored, at, at + Hash.BYTES, computed.get(level).bytes(), 0, Hash.BYTES)) {
        if (level == 0) {
          fault(leaf, "Entry %d does not match the hash that is stored with it.".formatted(leaf));
        } else {
          findings.add(
              "Entries %d to %d do not match the hash that is stored with the last of them."
                  .formatted(first, leaf));
        }
        return;
      }
    }
  }

  private void checkRoot() {
    if (kept != null
        && frontier.size() == kept.size()
        && lastFault < 0
        && !frontier.root().equals(kept.root())) {
      findings.add(
          "Entries 0 to %d do not give the root of the checkpoint that is kept outside the database: some are from another version of the ledger."
              .formatted(kept.size() - 1));
    }
  }

  private void fault(long index, String finding) {
    lastFault = index;
    findings.add(finding);
  }

  private static String range(long first, long last) {
    return first == last
        ? "Entry %d was".formatted(first)
        : "Entries %d to %d were".formatted(first, last);
  }
}
