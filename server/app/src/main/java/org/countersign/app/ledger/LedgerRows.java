package org.countersign.app.ledger;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.countersign.app.store.Tx;
import org.countersign.core.ledger.Entry;
import org.countersign.core.ledger.Hash;
import org.countersign.core.ledger.MerkleTree;
import org.countersign.core.ledger.Subtree;
import org.countersign.core.signature.Unverifiable;
import org.countersign.core.signature.VerifierKey;

/** One team's rows in the ledger's tables. No entry leaves here with its signature unchecked. */
record LedgerRows(Tx tx, UUID team, VerifierKey key) implements MerkleTree.Store {
  private static final String ENTRIES = "select leaf, entry from ledger_entry where team_id = ? ";

  @SuppressWarnings("ArrayRecordComponent") // It only carries a row's bytes, and is never compared.
  record Text(long leaf, String name, byte[] salt, byte[] content) {}

  static void insertHead(Tx tx, UUID team, Instant now) {
    tx.update("insert into ledger_head (team_id, created_at) values (?, ?)", team, now);
  }

  /** Waits for the team's lock. False if the team has no ledger. */
  static boolean lockHead(Tx tx, UUID team) {
    return tx.first("select from ledger_head where team_id = ? for no key update", _ -> true, team)
        .isPresent();
  }

  void insert(Entry entry, List<Hash> subtrees) {
    ByteBuffer hashes = ByteBuffer.allocate(subtrees.size() * Hash.BYTES);
    subtrees.forEach(hash -> hashes.put(hash.bytes()));
    tx.update(
        "insert into ledger_entry (team_id, leaf, chain, entry, subtrees) values (?, ?, ?, ?, ?)",
        team,
        entry.index(),
        entry.chain(),
        entry.bytes(),
        hashes.array());
  }

  void insert(Text text) {
    tx.update(
        "insert into ledger_text (team_id, leaf, name, salt, content) values (?, ?, ?, ?, ?)",
        team,
        text.leaf(),
        text.name(),
        text.salt(),
        text.content());
  }

  List<Entry> from(long index, int limit) {
    return tx.list(ENTRIES + "and leaf >= ? order by leaf limit ?", entry(), team, index, limit);
  }

  List<Entry> chain(String chain, long size) {
    return tx.list(
        ENTRIES + "and chain = ? and leaf < ? order by leaf", entry(), team, chain, size);
  }

  Optional<Entry> last(String chain) {
    return tx.first(ENTRIES + "and chain = ? order by leaf desc limit 1", entry(), team, chain);
  }

  List<Text> texts(List<Entry> entries) {
    return tx.list(
        "select leaf, name, salt, content from ledger_text where team_id = ? and leaf = any (?)",
        row -> new Text(row.getLong(1), row.getString(2), row.getBytes(3), row.getBytes(4)),
        team,
        entries.stream().mapToLong(Entry::index).toArray());
  }

  @Override
  public List<Hash> hashes(List<Subtree> subtrees) {
    if (subtrees.isEmpty()) {
      return List.of();
    }
    return tx.list(
        """
        select wanted.leaf,
               (select substring(subtrees from wanted.level * 32 + 1 for 32) from ledger_entry
                where team_id = ? and leaf = wanted.leaf)
        from unnest(?::bigint[], ?::integer[]) with ordinality as wanted (leaf, level, place)
        order by wanted.place
        """,
        row -> {
          byte[] hash = row.getBytes(2);
          if (hash == null) {
            throw new Unverifiable("Entry " + row.getLong(1) + " is missing.");
          }
          return Hash.read(hash, "What is stored with entry " + row.getLong(1));
        },
        team,
        subtrees.stream().mapToLong(Subtree::lastLeaf).toArray(),
        subtrees.stream().mapToInt(Subtree::level).toArray());
  }

  private Tx.Row<Entry> entry() {
    return row -> Entry.open(row.getBytes(2), row.getLong(1), key);
  }
}
