package org.countersign.app.ledger;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.countersign.app.store.Tx;
import org.countersign.core.ledger.Entry;
import org.countersign.core.ledger.Hash;
import org.countersign.core.ledger.MerkleTree;
import org.countersign.core.ledger.Subtree;
import org.countersign.core.signature.Unverifiable;

/** One team's rows in the ledger's tables, unchecked. */
@SuppressWarnings("ArrayRecordComponent") // They only carry a row's bytes, and are never compared.
record LedgerRows(Tx tx, UUID team) implements MerkleTree.Store {
  private static final String ENTRIES =
      "select leaf, chain, entry, subtrees from ledger_entry where team_id = ? ";
  private static final String HEAD = "select disturbances from ledger_head where team_id = ?";

  record Row(long leaf, String chain, byte[] entry, byte[] subtrees) {}

  record Text(long leaf, String name, byte[] salt, byte[] content) {}

  void insertHead(Instant now) {
    tx.update("insert into ledger_head (team_id, created_at) values (?, ?)", team, now);
  }

  /** How often the tables' owner has changed entries. Empty if the team has no ledger. */
  Optional<Long> disturbances() {
    return tx.first(HEAD, row -> row.getLong(1), team);
  }

  /** The same, once the team's lock has been taken. */
  Optional<Long> lock() {
    return tx.first(HEAD + " for no key update", row -> row.getLong(1), team);
  }

  /** In one statement, since each is a round trip under the team's lock. */
  void insert(Entry entry, byte[] subtrees, List<Text> texts) {
    String sql =
        "insert into ledger_entry (team_id, leaf, chain, entry, subtrees) values (?, ?, ?, ?, ?)";
    List<Object> values =
        new ArrayList<>(List.of(team, entry.index(), entry.chain(), entry.bytes(), subtrees));
    texts.forEach(text ->
        values.addAll(List.of(team, text.leaf(), text.name(), text.salt(), text.content())));
    tx.update(
        texts.isEmpty()
            ? sql
            : "with entry as (%s) insert into ledger_text (team_id, leaf, name, salt, content) values %s"
                .formatted(
                    sql, String.join(", ", Collections.nCopies(texts.size(), "(?, ?, ?, ?, ?)"))),
        values.toArray());
  }

  void deleteTexts(long[] leaves) {
    tx.update("delete from ledger_text where team_id = ? and leaf = any (?)", team, leaves);
  }

  Optional<String> chainOf(long leaf) {
    return tx.first(
        "select chain from ledger_entry where team_id = ? and leaf = ?",
        row -> row.getString(1),
        team,
        leaf);
  }

  List<Row> from(long index, int limit) {
    return tx.list(
        ENTRIES + "and leaf >= ? order by leaf limit " + limit, LedgerRows::row, team, index);
  }

  List<Row> chain(String chain, long last) {
    return tx.list(
        ENTRIES + "and chain = ? and leaf <= ? order by leaf", LedgerRows::row, team, chain, last);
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

  private static Row row(ResultSet row) throws SQLException {
    return new Row(row.getLong(1), row.getString(2), row.getBytes(3), row.getBytes(4));
  }
}
