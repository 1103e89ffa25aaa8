package org.countersign.core.export;

import java.util.function.Supplier;
import org.countersign.core.ledger.KeyHistory;
import org.countersign.core.signature.Unverifiable;

/** What a pass over an export asks of each entry, beyond its place and its hash. */
interface EntryCheck {
  /** Throws {@link Unverifiable}, with the line in its message. */
  void next(byte[] bytes, long index, long line, KeyHistory keys);

  default void end(KeyHistory keys) {}

  static <T> T on(long line, Supplier<T> read) {
    try {
      return read.get();
    } catch (Unverifiable e) {
      throw new Unverifiable("Line " + line + ": " + e.getMessage(), e);
    }
  }
}
