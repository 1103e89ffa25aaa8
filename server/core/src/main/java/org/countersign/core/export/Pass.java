package org.countersign.core.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.ledger.Entry;
import org.countersign.core.ledger.Frontier;
import org.countersign.core.ledger.Hash;
import org.countersign.core.ledger.KeyHistory;
import org.countersign.core.ledger.TrustedKeys;
import org.countersign.core.signature.StrictJson;
import org.countersign.core.signature.Unverifiable;
import org.jspecify.annotations.Nullable;

/**
 * One reading of an export, in which each entry had its place. Its checkpoint is yet to be checked.
 *
 * @param earlierRoot the root at the size that was asked for, if the export reaches it
 */
record Pass(StrictJson header, KeyHistory keys, Checkpoint computed, @Nullable Hash earlierRoot) {
  private static final int ENTRIES_A_REPORT = 1024;

  static Pass over(
      InputStream in,
      TrustedKeys trusted,
      EntryCheck check,
      long earlierSize,
      ExportVerifier.Progress progress)
      throws IOException {
    Lines lines = new Lines(in);
    StrictJson header = ExportFile.readHeader(lines);
    String note = header.text("checkpoint");
    long size = EntryCheck.on(lines.number(), () -> Checkpoint.claimedBy(note)).size();
    byte[] first = entry(lines, 0, size);
    KeyHistory keys = EntryCheck.on(lines.number(), () -> KeyHistory.start(first));
    // A later entry may bring the auditor's key, but never under another name.
    String name = keys.current().name() + "+";
    if (trusted.lines().stream().noneMatch(line -> line.contains(name))) {
      trusted.requireKnown(keys, "The export");
    }
    Frontier frontier = new Frontier();
    Hash earlierRoot = earlierSize == 0 ? frontier.root() : null;
    for (long index = 0; index == 0 || index < size; index++) {
      byte[] bytes = index == 0 ? first : entry(lines, index, size);
      if (index > 0) {
        keys = follow(keys, bytes, index, lines.number());
      }
      check.next(bytes, index, lines.number(), keys);
      frontier.append(Hash.ofLeaf(bytes));
      if (frontier.size() == earlierSize) {
        earlierRoot = frontier.root();
      }
      if (index % ENTRIES_A_REPORT == 0) {
        progress.at(index, size);
      }
    }
    if (lines.next() != null) {
      throw new Unverifiable(
          "Line %d comes after the last of the %d entries that the checkpoint covers."
              .formatted(lines.number(), size));
    }
    check.end(keys);
    return new Pass(header, keys, new Checkpoint(frontier.size(), frontier.root()), earlierRoot);
  }

  String note() {
    return header.text("checkpoint");
  }

  boolean givesTheRoot() {
    return computed.equals(Checkpoint.claimedBy(note()));
  }

  private static byte[] entry(Lines lines, long index, long size) throws IOException {
    byte[] bytes = lines.next();
    if (bytes == null || (lines.ended() && !new String(bytes, UTF_8).endsWith("Z\"}"))) {
      throw new Unverifiable(
          "The export is cut short at line %d: it holds %d of the %d entries that its checkpoint covers."
              .formatted(lines.number(), index, size));
    }
    return bytes;
  }

  /** Requires that the entry has this index, and returns the keys once it is on record. */
  private static KeyHistory follow(KeyHistory keys, byte[] bytes, long index, long line) {
    long seen = Glance.index(bytes);
    if (seen == Glance.UNKNOWN) {
      return EntryCheck.on(line, () -> keys.after(Entry.parse(bytes, index)));
    }
    if (seen != index) {
      throw new Unverifiable(
          "Line %d holds entry %d, where entry %d belongs. Entries were taken out, repeated or moved."
              .formatted(line, seen, index));
    }
    return keys;
  }
}
