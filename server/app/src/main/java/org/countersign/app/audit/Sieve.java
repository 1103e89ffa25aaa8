package org.countersign.app.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A Bloom filter of the words, kinds and actors in a block of entries, with the span of their
 * times. It can only rule a block out. Sieves are stored, so a change to which bits a term has
 * needs a migration that truncates {@code search_index}.
 */
@SuppressWarnings("ArrayRecordComponent") // They only carry a row's bytes, and are never compared.
record Sieve(byte[] earliest, byte[] latest, byte[] bits) {
  private static final int BYTES = 3960;
  private static final Pattern KIND =
      Pattern.compile(",\"key\":\".{8}\",\"kind\":\"([a-z0-9-]*)\",\"origin\":");

  static Sieve of(List<StoredEntry> rows) {
    BitSet set = new BitSet(BYTES * Byte.SIZE);
    for (StoredEntry row : rows) {
      ofWord(row.searchable()).forEach(set::set);
      String entry = new String(row.bytes(), UTF_8);
      ofActor(entry.substring(0, entry.indexOf(",\"chain\":") + 1)).forEach(set::set);
      for (Matcher found = KIND.matcher(entry); found.find(); ) {
        String kind = found.group(1) + "-";
        for (int end = kind.indexOf('-'); end >= 0; end = kind.indexOf('-', end + 1)) {
          ofKind(kind.substring(0, end)).forEach(set::set);
        }
      }
    }
    List<byte[]> times = rows.stream().map(Sieve::time).sorted(Arrays::compareUnsigned).toList();
    return new Sieve(times.getFirst(), times.getLast(), Arrays.copyOf(set.toByteArray(), BYTES));
  }

  /**
   * One bit for each run of three and of four characters, so any part of a text has only its bits.
   */
  static IntStream ofWord(String word) {
    return IntStream.of(3, 4)
        .flatMap(run ->
            IntStream.rangeClosed(0, word.length() - run).map(at -> bit(0, word, at, at + run)));
  }

  static IntStream ofKind(String kind) {
    return ofTerm("kind " + kind);
  }

  /** {@code start} is an entry up to the comma after its actor. */
  static IntStream ofActor(String start) {
    return ofTerm(start);
  }

  /** Whether this one rules out nothing that the other lets through. */
  boolean covers(Sieve other) {
    BitSet lacking = BitSet.valueOf(other.bits);
    lacking.andNot(BitSet.valueOf(bits));
    return lacking.isEmpty()
        && Arrays.compareUnsigned(earliest, other.earliest) <= 0
        && Arrays.compareUnsigned(latest, other.latest) >= 0;
  }

  private static IntStream ofTerm(String term) {
    return IntStream.rangeClosed(1, 6).map(seed -> bit(seed, term, 0, term.length()));
  }

  private static int bit(int seed, String text, int from, int to) {
    long hash = seed;
    for (int at = from; at < to; at++) {
      hash = (hash + text.charAt(at) + 1) * 0x9E3779B97F4A7C15L;
      hash ^= hash >>> 32;
    }
    return Math.floorMod(hash, BYTES * Byte.SIZE);
  }

  /** The time is an entry's last member. */
  private static byte[] time(StoredEntry row) {
    int length = row.bytes().length;
    return Arrays.copyOfRange(row.bytes(), Math.max(0, length - 26), Math.max(0, length - 3));
  }
}
