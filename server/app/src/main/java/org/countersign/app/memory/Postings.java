package org.countersign.app.memory;

import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.countersign.core.memory.Audience;
import org.countersign.core.memory.IndexTerms;
import org.countersign.core.memory.Item;
import org.countersign.core.team.DataClass;

/** Which items have a term, as a set of their numbers. Each term is read once. */
final class Postings {
  /**
   * The offset keeps the look-up of each term apart, whatever the planner believes of the table.
   */
  private static final String OF_TERMS =
      """
      select wanted, block, varbit_send(items) from unnest(?::text[]) wanted,
        lateral (select block, items from memory_term where team_id = ? and term = wanted offset 0) found
      """;

  private static final String OF_PREFIX =
      "select '', block, varbit_send(bit_or(items)) from memory_term where team_id = ? and term >= ? and term < ? group by block";

  private static final int LONGS = Index.BLOCK / Long.SIZE;

  private final Index index;
  private final Map<String, BitSet> known = new HashMap<>();

  Postings(Index index) {
    this.index = index;
  }

  /** Reads these in one statement. */
  void load(Collection<String> terms) {
    String[] missing =
        terms.stream().distinct().filter(term -> !known.containsKey(term)).toArray(String[]::new);
    if (missing.length > 0) {
      Stream.of(missing).forEach(term -> known.put(term, new BitSet()));
      known.putAll(read(OF_TERMS, missing, index.team().team()));
    }
  }

  /** The items that have any of the terms. */
  BitSet any(Collection<String> terms) {
    load(terms);
    BitSet items = new BitSet();
    terms.forEach(term -> items.or(Objects.requireNonNull(known.get(term))));
    return items;
  }

  BitSet of(Item.Kind kind) {
    return any(List.of(IndexTerms.of(kind)));
  }

  BitSet all() {
    return any(Stream.of(Item.Kind.values()).map(IndexTerms::of).toList());
  }

  BitSet beginningWith(String prefix) {
    return read(
            OF_PREFIX,
            index.team().team(),
            prefix,
            prefix + Character.toString(Character.MAX_CODE_POINT))
        .getOrDefault("", new BitSet());
  }

  /** Narrows the choice. {@link Audience#admits} has the last word on each item. */
  BitSet likelyFor(Audience audience) {
    BitSet items = any(audience.kinds().stream().map(IndexTerms::of).toList());
    items.andNot(
        any(
            Stream.concat(
                    Stream.of(DataClass.values())
                        .filter(each -> each.isAbove(audience.most()))
                        .map(IndexTerms::of),
                    audience.barred().stream().map(IndexTerms::ofRepository))
                .toList()));
    if (audience.repository() != null) {
      BitSet foreign = of(Item.Kind.RECEIPT);
      foreign.andNot(any(List.of(IndexTerms.ofRepository(audience.repository()))));
      items.andNot(foreign);
    }
    return items;
  }

  static BitSet both(BitSet one, BitSet other) {
    BitSet both = (BitSet) one.clone();
    both.and(other);
    return both;
  }

  /** A bit string comes as its length in four bytes, and then its bits from the highest down. */
  private static long[] with(long[] words, ResultSet row) throws SQLException {
    int at = row.getInt(2) * LONGS;
    long[] all = words.length < at + LONGS ? Arrays.copyOf(words, 2 * (at + LONGS)) : words;
    ByteBuffer bytes = ByteBuffer.wrap(row.getBytes(3)).position(Integer.BYTES);
    while (bytes.hasRemaining()) {
      all[at++] = Long.reverse(bytes.getLong());
    }
    return all;
  }

  /** The items of each term that the query gives. */
  private Map<String, BitSet> read(String query, Object... values) {
    Map<String, long[]> words = new HashMap<>();
    index
        .tx()
        .list(
            query,
            row -> {
              String term = row.getString(1);
              words.put(term, with(words.getOrDefault(term, new long[0]), row));
              return term;
            },
            values);
    Map<String, BitSet> items = new HashMap<>();
    words.forEach((term, bits) -> items.put(term, BitSet.valueOf(bits)));
    return items;
  }
}
