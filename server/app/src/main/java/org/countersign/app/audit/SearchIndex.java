package org.countersign.app.audit;

import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.countersign.app.store.Tx;

/** One team's rows of {@code search_index}: a {@link Sieve} for each full block of entries. */
record SearchIndex(Tx tx, UUID team) {
  /** The migration's trigger has this number too. */
  static final int BLOCK = 32;

  private static final int BLOCKS_AT_A_TIME = 16;

  private record Stored(long block, Sieve sieve) {}

  /** The blocks from {@code first} to {@code last} that have a sieve, and fail the condition. */
  Set<Long> ruledOut(long first, long last, Condition condition) {
    return Set.copyOf(
        tx.list(
            "select block from search_index where team_id = ? and block between ? and ? and not (%s)"
                .formatted(condition.sql()),
            row -> row.getLong(1),
            Stream.concat(Stream.of(team, first, last), condition.values().stream()).toArray()));
  }

  /** Adds a few missing sieves from this block on, and gives the block at which to go on. */
  OptionalLong extendFrom(long start) {
    // Whoever deletes a text waits for this lock, and then deletes the sieve that was made of it.
    tx.lock("search-index " + team);
    long block = start;
    for (int i = 0; i < BLOCKS_AT_A_TIME; i++) {
      block = firstMissingFrom(block);
      List<StoredEntry> rows =
          new LedgerTables(tx, team)
              .where("leaf >= ? order by leaf limit ?", List.of(block * BLOCK, BLOCK));
      if (rows.size() < BLOCK) {
        return OptionalLong.empty();
      }
      long lastOnes = rows.getLast().leaf() / BLOCK;
      if (lastOnes == block) {
        store(block, Sieve.of(rows));
      }
      block = Math.max(block + 1, lastOnes);
    }
    return OptionalLong.of(block);
  }

  /** Names each block whose sieve would keep an entry from being found. */
  void check(Findings findings) {
    // A sieve is read before its rows, so an erasure in between only leaves it with bits to spare.
    for (List<Stored> page = after(-1); !page.isEmpty(); page = after(page.getLast().block())) {
      for (Stored stored : page) {
        long first = stored.block() * BLOCK;
        long last = first + BLOCK - 1;
        List<StoredEntry> rows = new LedgerTables(tx, team).after(first - 1, last);
        if (rows.size() < BLOCK || !stored.sieve().covers(Sieve.of(rows))) {
          findings.add(
              "The search index of entries %d to %d was changed, so a search can miss them. Run `truncate countersign.search_index` as the database's owner, and the server makes the index anew."
                  .formatted(first, last));
        }
      }
    }
  }

  private long firstMissingFrom(long block) {
    return tx.one(
        """
        select case when not exists (select from search_index where team_id = team and block = start) then start
          else (select block + 1 from (
                  select block, lead(block) over (order by block) following
                  from search_index where team_id = team and block >= start) blocks
                where following is distinct from block + 1 order by block limit 1) end
        from (select ?::uuid team, ?::bigint start) given
        """,
        row -> row.getLong(1),
        team,
        block);
  }

  private void store(long block, Sieve sieve) {
    tx.update(
        "insert into search_index (team_id, block, earliest, latest, bits) values (?, ?, ?, ?, ?)",
        team,
        block,
        sieve.earliest(),
        sieve.latest(),
        sieve.bits());
  }

  private List<Stored> after(long block) {
    return tx.list(
        "select block, earliest, latest, bits from search_index where team_id = ? and block > ? order by block limit ?",
        row ->
            new Stored(
                row.getLong(1), new Sieve(row.getBytes(2), row.getBytes(3), row.getBytes(4))),
        team,
        block,
        BLOCKS_AT_A_TIME);
  }
}
