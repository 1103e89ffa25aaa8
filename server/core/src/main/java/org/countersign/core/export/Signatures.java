package org.countersign.core.export;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.countersign.core.ledger.Entry;
import org.countersign.core.ledger.Hash;
import org.countersign.core.ledger.KeyHistory;
import org.countersign.core.signature.Unverifiable;

/** Checks each entry's own signature, and that it names the one before it in its chain. */
final class Signatures implements EntryCheck {
  private final Map<String, Hash> tips = new HashMap<>();

  @Override
  public void next(byte[] bytes, long index, long line, KeyHistory keys) {
    Entry entry = EntryCheck.on(line, () -> keys.open(bytes, index));
    Optional<Hash> tip = Optional.ofNullable(tips.put(entry.chain(), entry.leafHash()));
    if (!entry.previous().equals(tip.map(Hash::hex))) {
      throw new Unverifiable(
          "Line %d: Entry %d does not follow the entry before it in its chain."
              .formatted(line, index));
    }
  }
}
