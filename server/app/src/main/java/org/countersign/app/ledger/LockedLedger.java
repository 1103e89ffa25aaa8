package org.countersign.app.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.countersign.core.ledger.Chains;
import org.countersign.core.ledger.Entry;
import org.countersign.core.ledger.KeyHistory;
import org.countersign.core.ledger.SaltedDigest;
import org.countersign.core.signature.SigningKey;

/** A team's ledger while one transaction holds the team's lock. */
public final class LockedLedger {
  private final Head head;
  private final Clock clock;

  LockedLedger(Head head, Clock clock) {
    this.head = head;
    this.clock = clock;
  }

  public void append(String chain, String kind, String actor, Map<String, ?> data) {
    append(chain, kind, actor, data, Map.of());
  }

  /**
   * Appends an entry, which commits or rolls back with the transaction. Each text is stored beside
   * the ledger, where it can be erased, and its salted digest joins the data under its name.
   */
  public RecordedEntry append(
      String chain, String kind, String actor, Map<String, ?> data, Map<String, String> texts) {
    List<LedgerRows.Text> salted =
        texts.entrySet().stream().map(text -> salted(text.getKey(), text.getValue())).toList();
    Map<String, Object> members = new HashMap<>(data);
    for (LedgerRows.Text text : salted) {
      if (members.put(text.name(), SaltedDigest.of(text.salt(), text.content())) != null) {
        throw new IllegalArgumentException(text.name() + " names both a text and a value.");
      }
    }
    Entry entry =
        head.append(new Entry.Draft(chain, kind, clock.instant(), actor, members), salted);
    return new RecordedEntry(entry.index(), kind, actor, entry.time(), entry.data(), texts);
  }

  /** The leaf hash, in hex, of the last entry of a chain that has one. */
  public String tip(String chain) {
    return head.tip(chain).hex();
  }

  /** The same for an entry that evidence will rest on: the database must still hold all of it. */
  public String pin(String chain) {
    head.chain(chain);
    return tip(chain);
  }

  /** The chain that an entry's row is filed under, unchecked. */
  public Optional<String> chainOf(long index) {
    return head.rows().chainOf(index);
  }

  /** Deletes these entries' texts with their salts. The digests stay, and so does every proof. */
  public void eraseTexts(List<RecordedEntry> entries) {
    head.rows().deleteTexts(entries.stream().mapToLong(RecordedEntry::index).toArray());
  }

  public KeyHistory keys() {
    return head.keys();
  }

  /**
   * The old key signs this entry, and the new one all that follows, the next checkpoint included.
   */
  public void rotate(String actor, SigningKey next, Map<String, ?> data) {
    Map<String, Object> members = new HashMap<>(data);
    members.putAll(keys().rotation(head.size(), head.tip(Chains.AUTHORITY), next));
    append(Chains.AUTHORITY, KeyHistory.ROTATED, actor, members);
    head.signWith(next);
  }

  private LedgerRows.Text salted(String name, String text) {
    return new LedgerRows.Text(head.size(), name, SaltedDigest.newSalt(), text.getBytes(UTF_8));
  }
}
