package org.countersign.core.threat;

import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.jspecify.annotations.Nullable;

/** The sanitised rows of one fetch or import, held compressed until it has turned out whole. */
public final class Harvest {
  private static final int BLOCK = 8 << 10;
  private static final int LARGEST_SHARD = 16 << 20;
  static final long LARGEST = 512 << 20;

  /** A shard's rows so far. */
  private static final class Pile {
    final StringBuilder fresh = new StringBuilder();
    final ByteArrayOutputStream packed = new ByteArrayOutputStream();
    long size;
  }

  private final Feed feed;
  private final boolean whole;
  private final LongConsumer progress;
  private final List<Pile> piles = Stream.generate(Pile::new).limit(Row.SHARDS).toList();
  private final Set<String> replaced = new HashSet<>();
  private long rows;
  private long size;
  private @Nullable Instant cursor;

  /** A whole one replaces all earlier rows, and an increment those of the records that it names. */
  Harvest(Feed feed, boolean whole, LongConsumer progress) {
    this.feed = feed;
    this.whole = whole;
    this.progress = progress;
  }

  public boolean isWhole() {
    return whole;
  }

  public @Nullable Instant cursor() {
    return cursor;
  }

  long rows() {
    return rows;
  }

  /** The record's earlier rows go, whether or not it has new ones. */
  void replace(String id) {
    if (!whole) {
      replaced.add(id);
    }
  }

  void add(String key, String id, Facts facts) {
    if (!Facts.isWord(key) || !Facts.isWord(id)) {
      return;
    }
    replace(id);
    String line = new Row(key, id, 0, Json.write(facts.sanitised())).line();
    Pile pile = piles.get(Row.shardOf(key));
    pile.size += line.length();
    size += line.length();
    if (pile.size > LARGEST_SHARD || size > LARGEST) {
      throw Refusal.tooLarge(
          "feed-too-large",
          "%s holds more than a snapshot can.".formatted(feed.title()),
          "Check that it comes from the right source.");
    }
    pile.fresh.append(line).append('\n');
    if (pile.fresh.length() > BLOCK) {
      pile.packed.writeBytes(Gzip.of(pile.fresh.toString()));
      pile.fresh.setLength(0);
    }
    progress.accept(++rows);
  }

  /** Moves the cursor forward to one of the feed's own dates. */
  void reach(Instant date) {
    if (cursor == null || date.isAfter(cursor)) {
      cursor = date;
    }
  }

  /**
   * A shard's new lines, in order. A row that was there before keeps the time of its first sight.
   */
  public List<String> lines(int shard, List<String> before, Instant now) {
    Map<String, Long> seen = new HashMap<>();
    Map<String, String> lines = new TreeMap<>();
    for (String line : before) {
      Row old = Row.parse(line);
      seen.put(name(old), old.seen());
      if (!whole && !replaced.contains(old.id())) {
        lines.put(name(old), line);
      }
    }
    Pile pile = piles.get(shard);
    (Gzip.text(pile.packed.toByteArray()) + pile.fresh)
        .lines()
        .map(Row::parse)
        .forEach(row ->
            lines.put(
                name(row),
                new Row(
                        row.key(),
                        row.id(),
                        seen.getOrDefault(name(row), now.getEpochSecond()),
                        row.json())
                    .line()));
    return List.copyOf(lines.values());
  }

  /** How many of the feed's records a shard's lines count for. KEV's short list repeats some. */
  public long count(List<String> lines) {
    return feed == Feed.KEV
        ? lines.stream().filter(line -> !line.startsWith(Row.LIST)).count()
        : lines.size();
  }

  private static String name(Row row) {
    return row.key() + "\t" + row.id();
  }
}
