package org.countersign.app.ledger;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.ledger.Entry;
import org.countersign.core.ledger.Hash;
import org.countersign.core.signature.Unverifiable;

/**
 * Reads a ledger's rows to their end. No row can be left out, since each is a leaf of the tree, and
 * a leaf's own bytes name its chain. So the tips that come out are the true ones.
 */
final class Replay {
  private static final int PAGE = 500;

  /** The rows are a ledger, but not the one that a checkpoint covers. */
  static final class Forked extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Forked(Checkpoint checkpoint, String finding) {
      super("It had %d entries. %s".formatted(checkpoint.size(), finding));
    }
  }

  private final LedgerRows rows;
  private final Extension ledger;
  private final List<Checkpoint> checkpoints;
  private final long covered;
  private final Consumer<Entry> reader;

  private Replay(
      LedgerRows rows, Extension ledger, List<Checkpoint> checkpoints, Consumer<Entry> reader) {
    this.reader = reader;
    this.rows = rows;
    this.ledger = ledger;
    this.checkpoints = checkpoints;
    this.covered = checkpoints.stream().mapToLong(Checkpoint::size).max().orElse(0);
  }

  /**
   * From entry 0 on, through each of these checkpoints. What the reader got counts once it returns.
   */
  static Extension whole(LedgerRows rows, List<Checkpoint> checkpoints, Consumer<Entry> reader) {
    Replay replay = new Replay(rows, new Extension(), checkpoints, reader);
    return replay.from(rows.from(0, PAGE), 0);
  }

  /** From where an earlier reading ended. It passes over checkpoints that are older than that. */
  static Extension after(Verified known, LedgerRows rows, List<Checkpoint> checkpoints) {
    List<LedgerRows.Row> page = rows.from(known.size() - 1, PAGE);
    if (page.isEmpty() || !Hash.ofLeaf(page.getFirst().entry()).equals(known.last())) {
      throw new Unverifiable("Entry " + (known.size() - 1) + " is not as it was.");
    }
    Replay replay = new Replay(rows, new Extension(known), checkpoints, _ -> {});
    replay.compareRoots();
    return replay.from(page, 1);
  }

  private Extension from(List<LedgerRows.Row> first, int skipped) {
    List<LedgerRows.Row> page = first;
    page.subList(skipped, page.size()).forEach(this::take);
    while (page.size() == PAGE) {
      page = rows.from(ledger.size(), PAGE);
      page.forEach(this::take);
    }
    for (Checkpoint checkpoint : checkpoints) {
      if (checkpoint.size() > ledger.size()) {
        throw new Forked(checkpoint, "The database holds " + ledger.size() + ".");
      }
    }
    if (ledger.size() == 0) {
      throw new Unverifiable("Entry 0 is missing.");
    }
    return ledger;
  }

  private void take(LedgerRows.Row row) {
    long index = ledger.size();
    if (row.leaf() != index) {
      throw new Unverifiable("Entry " + index + " is missing.");
    }
    // A root vouches for the entries under it, and costs far less than their signatures.
    Entry entry = index == 0 || index < covered ? Entry.parse(row.entry(), index) : signed(row);
    if (!entry.chain().equals(row.chain())) {
      throw new Unverifiable("Entry " + index + " is filed under another chain than its own.");
    }
    if (!Arrays.equals(ledger.add(entry), row.subtrees())) {
      signed(row);
      throw new Unverifiable(
          "Entry " + index + " does not match the hashes that are stored with it.");
    }
    compareRoots();
    reader.accept(entry);
  }

  private Entry signed(LedgerRows.Row row) {
    return ledger.keys().open(row.entry(), row.leaf());
  }

  private void compareRoots() {
    for (Checkpoint checkpoint : checkpoints) {
      if (checkpoint.size() == ledger.size() && !checkpoint.equals(ledger.checkpoint())) {
        throw new Forked(checkpoint, "The database holds others in their place.");
      }
    }
  }
}
