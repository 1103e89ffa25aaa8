package org.countersign.app.threat;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Set;
import java.util.zip.CRC32;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.threat.Feed;
import org.countersign.core.threat.Row;
import org.countersign.core.threat.Snapshot;

/**
 * A snapshot's rows in the database, spread by their keys over shards that are named by their
 * digests. The list of those is a shard too, and its digest is the snapshot's. So a look-up reads
 * little, and still notices a row that was changed or taken out.
 */
final class Shards {
  static final int COUNT = 1024;
  static final String ALTERED = "threat-snapshot-altered";

  /** Stands in the list for a shard without rows. */
  static final String EMPTY = "-";

  private final Tx tx;
  private final Feed feed;

  Shards(Tx tx, Feed feed) {
    this.tx = tx;
    this.feed = feed;
  }

  static int placeOf(String key) {
    CRC32 sum = new CRC32();
    sum.update(key.getBytes(UTF_8));
    return (int) (sum.getValue() % COUNT);
  }

  List<String> listOf(Snapshot snapshot) {
    return read(snapshot.digest());
  }

  List<Row> find(Snapshot snapshot, Set<String> keys) {
    List<String> list = keys.isEmpty() ? List.of() : listOf(snapshot);
    return keys.stream()
        .map(Shards::placeOf)
        .distinct()
        .flatMap(place ->
            read(list.get(place)).stream()
                .filter(line -> keys.contains(line.substring(0, line.indexOf('\t'))))
                .toList()
                .stream())
        .map(Row::parse)
        .toList();
  }

  List<String> read(String digest) {
    if (digest.equals(EMPTY)) {
      return List.of();
    }
    return tx.first(
            "select lines from threat_shard where feed = ? and digest = ?",
            row -> row.getString(1),
            feed.name(),
            digest)
        .filter(lines -> Sha256.hex(lines).equals(digest))
        .orElseThrow(() ->
            Refusal.refused(
                ALTERED,
                Snapshot.State.ALTERED.sentence(feed),
                "Refresh the feeds, or import a bundle."))
        .lines()
        .toList();
  }

  /** Returns the shard's digest. It is not written again if it is the one that was read. */
  String write(List<String> lines, String read) {
    String text = String.join("\n", lines);
    String digest = lines.isEmpty() ? EMPTY : Sha256.hex(text);
    if (!lines.isEmpty() && !digest.equals(read)) {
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
