package org.countersign.app.audit;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.app.store.Tx;
import org.countersign.core.ledger.Chains;
import org.countersign.core.ledger.Hash;
import org.countersign.core.ledger.MerkleTree;
import org.countersign.core.ledger.Subtree;
import org.countersign.core.signature.Unverifiable;

/** Reads one team's rows of the ledger's tables a page at a time, whatever state they are in. */
record LedgerTables(Tx tx, UUID team) implements MerkleTree.Store {
  /** An entry may have 64 KB, and its texts more. */
  static final int PAGE = 200;

  List<StoredEntry> after(long leaf, long last) {
    return where("leaf > ? and leaf <= ? order by leaf limit ?", List.of(leaf, last, PAGE));
  }

  /** -1 if there is none. */
  long lastLeaf() {
    return lastLeafUpTo(Long.MAX_VALUE);
  }

  long lastLeafUpTo(long leaf) {
    return tx.one(
        "select coalesce(max(leaf), -1) from ledger_entry where team_id = ? and leaf <= ?",
        row -> row.getLong(1),
        team,
        leaf);
  }

  /** The entries about keys, after the first. */
  List<StoredEntry> keyChanges() {
    return where(
        "chain = ? and leaf > 0 and entry like ? order by leaf",
        List.of(Chains.AUTHORITY, Matches.ofKind("key-%")));
  }

  Optional<StoredEntry> at(long leaf) {
    return where("leaf = ?", List.of(leaf)).stream().findFirst();
  }

  /** {@code clause} may name the row as {@code e}. */
  List<StoredEntry> where(String clause, List<Object> parameters) {
    List<StoredEntry> rows =
        tx.list(
            "select leaf, chain, entry, subtrees from ledger_entry e where team_id = ? and "
                + clause,
            row ->
                new StoredEntry(
                    row.getLong(1),
                    row.getString(2),
                    row.getBytes(3),
                    row.getBytes(4),
                    new ArrayList<>()),
            Stream.concat(Stream.of(team), parameters.stream()).toArray());
    if (rows.isEmpty()) {
      return rows;
    }
    Map<Long, StoredEntry> byLeaf =
        rows.stream().collect(Collectors.toMap(StoredEntry::leaf, row -> row, (first, _) -> first));
    tx.list(
            "select leaf, name, salt, content from ledger_text where team_id = ? and leaf = any (?) order by name",
            row ->
                Map.entry(
                    row.getLong(1),
                    new StoredEntry.Text(row.getString(2), row.getBytes(3), row.getBytes(4))),
            team,
            rows.stream().mapToLong(StoredEntry::leaf).toArray())
        .forEach(
            text -> Objects.requireNonNull(byLeaf.get(text.getKey())).texts().add(text.getValue()));
    return rows;
  }

  /** The exact bytes of the entries {@code from} to {@code to - 1}. */
  List<byte[]> leaves(long from, long to) {
    return tx.list(
        "select entry from ledger_entry where team_id = ? and leaf >= ? and leaf < ? order by leaf",
        row -> row.getBytes(1),
        team,
        from,
        to);
  }

  long countBelow(long size) {
    return tx.one(
        "select count(*) from ledger_entry where team_id = ? and leaf < ?",
        row -> row.getLong(1),
        team,
        size);
  }

  boolean hasHead() {
    return tx.first("select from ledger_head where team_id = ?", _ -> true, team).isPresent();
  }

  @Override
  public List<Hash> hashes(List<Subtree> subtrees) {
    return subtrees.stream()
        .map(subtree ->
            tx.first(
                    "select substring(subtrees from ? for 32) from ledger_entry where team_id = ? and leaf = ?",
                    row ->
                        Hash.read(
                            row.getBytes(1), "What is stored with entry " + subtree.lastLeaf()),
                    subtree.level() * Hash.BYTES + 1,
                    team,
                    subtree.lastLeaf())
                .orElseThrow(
                    () -> new Unverifiable("Entry " + subtree.lastLeaf() + " is missing.")))
        .toList();
  }
}
