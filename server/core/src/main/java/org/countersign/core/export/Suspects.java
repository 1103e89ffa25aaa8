package org.countersign.core.export;

import java.util.LinkedHashMap;
import java.util.SequencedMap;
import org.countersign.core.ledger.Entry;
import org.countersign.core.ledger.KeyHistory;
import org.countersign.core.signature.Unverifiable;

/**
 * Looks for the edited entry in an export whose root is wrong. An entry that the next of its chain
 * names by its hash is as that one's signer saw it, so only the others need their signature
 * checked.
 */
final class Suspects implements EntryCheck {
  private static final int MOST_HELD = 256;

  private record Held(Entry entry, long line) {}

  private final SequencedMap<String, Held> tips = new LinkedHashMap<>();

  @Override
  public void next(byte[] bytes, long index, long line, KeyHistory keys) {
    Entry entry = EntryCheck.on(line, () -> Entry.parse(bytes, index));
    Held tip = tips.remove(entry.chain());
    if (tip != null && !entry.previous().orElse("").equals(tip.entry().leafHash().hex())) {
      check(tip, keys);
      check(new Held(entry, line), keys);
      throw new Unverifiable(
          "Line %d: Entry %d is signed, but is not the one that entry %d follows."
              .formatted(tip.line(), tip.entry().index(), index));
    }
    tips.put(entry.chain(), new Held(entry, line));
    if (tips.size() > MOST_HELD) {
      check(tips.pollFirstEntry().getValue(), keys);
    }
  }

  @Override
  public void end(KeyHistory keys) {
    tips.values().forEach(tip -> check(tip, keys));
  }

  private static void check(Held held, KeyHistory keys) {
    var _ = EntryCheck.on(held.line(), () -> keys.open(held.entry().bytes(), held.entry().index()));
  }
}
