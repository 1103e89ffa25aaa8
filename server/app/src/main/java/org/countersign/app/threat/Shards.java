package org.countersign.app.threat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.threat.Feed;
import org.countersign.core.threat.Harvest;
import org.countersign.core.threat.Row;
import org.countersign.core.threat.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot's rows in the database, spread by their keys over shards that are named by their
 * digests. The list of those is a shard too, and its digest is the snapshot's. So a look-up reads
 * little, and still notices a row that was changed or taken out.
 */
final class Shards {

  static final String ALTERED = "threat-snapshot-altered";

  /** Stands in the list for a shard without rows. */
  private static final String EMPTY = "-";

  private final Tx tx;
  private final Feed feed;

  Shards(Tx tx, Feed feed) {
    this.tx = tx;
    this.feed = feed;
  }

  /** What a harvest has been stored as. */
  record Written(String digest, long records, List<String> shards) {}

  /**
   * Adds the shards that have changed. A whole harvest mends what was altered, and an increment
   * refuses it.
   */
  Written write(Harvest harvest, @Nullable Snapshot before, Instant now) {
    List<String> old = before == null ? List.of() : earlier(before.digest(), harvest);
    List<String> shards = new ArrayList<>();
    long records = 0;
    for (int shard = 0; shard < Row.SHARDS; shard++) {
      List<String> earlier = old.isEmpty() ? List.of() : earlier(old.get(shard), harvest);
      List<String> lines = harvest.lines(shard, earlier, now);
      records += harvest.count(lines);
      shards.add(write(lines, earlier));
    }
    String digest = write(shards, old);
    shards.add(digest);
    return new Written(digest, records, shards);
  }

  private List<String> earlier(String digest, Harvest harvest) {
    return harvest.isWhole() ? intact(digest).orElse(List.of()) : read(digest);
  }

  List<Row> find(Snapshot snapshot, Set<String> keys) {
    List<String> list = keys.isEmpty() ? List.of() : read(snapshot.digest());
    return keys.stream()
        .map(Row::shardOf)
        .distinct()
        .flatMap(place ->
            read(list.get(place)).stream()
                .filter(line -> keys.contains(line.substring(0, line.indexOf('\t'))))
                .toList()
                .stream())
        .map(Row::parse)
        .toList();
  }

  private List<String> read(String digest) {
    return intact(digest).orElseThrow(() -> altered(feed));
  }

  static Refusal altered(Feed feed) {
    return Refusal.refused(
        ALTERED, Snapshot.State.ALTERED.sentence(feed), "Refresh the feeds, or import a bundle.");
  }

  private Optional<List<String>> intact(String digest) {
    return digest.equals(EMPTY)
        ? Optional.of(List.of())
        : tx.first(
                "select lines from threat_shard where feed = ? and digest = ?",
                row -> row.getString(1),
                feed.name(),
                digest)
            .filter(text -> Sha256.hex(text).equals(digest))
            .map(text -> text.lines().toList());
  }

  private String write(List<String> lines, List<String> earlier) {
    if (lines.isEmpty()) {
      return EMPTY;
    }
    String text = String.join("\n", lines);
    String digest = Sha256.hex(text);
    if (!lines.equals(earlier)) {
      tx.update(
          "insert into threat_shard (feed, digest, lines) values (?, ?, ?) on conflict (organisation_id, feed, digest) do update set lines = excluded.lines",
          feed.name(),
          digest,
          text);
    }
    return digest;
  }

  void keepOnly(List<String> digests) {
    tx.update(
        "delete from threat_shard where feed = ? and digest not in (select unnest(string_to_array(?, ',')))",
        feed.name(),
        String.join(",", digests));
  }
}
