package org.countersign.app.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.countersign.app.ledger.Ledger;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.ledger.Entry;
import org.countersign.core.ledger.KeyHistory;
import org.countersign.core.signature.Unverifiable;
import org.countersign.core.signature.VerifierKey;
import org.jspecify.annotations.Nullable;

/**
 * The keys that a ledger's rows name, as far as they can be followed. The database's owner can name
 * any, so they count only if they lead to the key that the server holds.
 */
record LedgerKeys(VerifierKey own, @Nullable KeyHistory history) {
  static LedgerKeys read(Tx tx, TeamId team, Ledger ledger) {
    VerifierKey own = ledger.verifierKey(tx, team);
    LedgerTables tables = new LedgerTables(tx, team.team());
    KeyHistory history = null;
    try {
      history = tables.at(0).map(first -> KeyHistory.start(first.bytes())).orElse(null);
      for (StoredEntry row : tables.keyChanges()) {
        history = history == null ? null : history.after(Entry.parse(row.bytes(), row.leaf()));
      }
      return new LedgerKeys(own, history);
    } catch (Unverifiable e) {
      // The row is named where it is read as an entry.
      return new LedgerKeys(own, history);
    }
  }

  /** Whether the rows name keys that do not lead to the server's. */
  boolean isAstray() {
    return history != null && history.keys().stream().noneMatch(key -> key.key().equals(own));
  }

  /** Whether the rows have rotated away from the server's key. */
  boolean isRetired() {
    return history != null && !isAstray() && !history.current().equals(own);
  }

  /** Without any key that the server cannot vouch for. */
  LedgerKeys vouchedFor() {
    return isAstray() ? new LedgerKeys(own, null) : this;
  }

  Entry open(StoredEntry row) {
    String text = new String(row.bytes(), UTF_8);
    return history == null || (isAstray() && text.contains(",\"key\":\"" + own.id() + "\","))
        ? Entry.open(row.bytes(), row.leaf(), own)
        : history.open(row.bytes(), row.leaf());
  }

  boolean nameTheSignerOf(String note) {
    try {
      openCheckpoint(note);
      return true;
    } catch (Unverifiable e) {
      return false;
    }
  }

  Checkpoint openCheckpoint(String note) {
    return history == null || isAstray()
        ? Checkpoint.open(note, own)
        : history.openCheckpoint(note);
  }
}
