package org.countersign.app.threat;

import java.time.Instant;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.countersign.app.store.Tx;
import org.countersign.core.Json;
import org.countersign.core.Sha256;
import org.countersign.core.threat.Feed;
import org.countersign.core.threat.Row;
import org.countersign.core.threat.Snapshot;

/** Each feed's newest snapshot, under a seal that the database's owner cannot make. */
final class StoredSnapshots {
  private final Tx tx;
  private final Map<Feed, Snapshot> sealed = new EnumMap<>(Feed.class);
  private final Set<Feed> altered = EnumSet.noneOf(Feed.class);

  private record Stored(Feed feed, String json, String seal) {}

  /** Until the transaction ends, no new snapshot takes away the shards of these. */
  StoredSnapshots(Tx tx) {
    this.tx = tx;
    tx.one("select pg_advisory_xact_lock_shared(hashtextextended(?, 0))", _ -> true, lockOf(tx));
    for (Stored row :
        tx.list(
            "select feed, snapshot, seal from threat_snapshot",
            row ->
                new Stored(Feed.valueOf(row.getString(1)), row.getString(2), row.getString(3)))) {
      if (tx.vouches(row.seal(), claim(tx, row.feed(), row.json()))) {
        sealed.put(row.feed(), Json.read(row.json(), Snapshot.class));
      } else {
        altered.add(row.feed());
      }
    }
  }

  Optional<Snapshot> of(Feed feed) {
    return Optional.ofNullable(sealed.get(feed));
  }

  Snapshot.State stateOf(Feed feed, Instant now) {
    return of(feed)
        .map(snapshot -> Snapshot.stateOf(snapshot.time(), now))
        .orElse(altered.contains(feed) ? Snapshot.State.ALTERED : Snapshot.State.MISSING);
  }

  List<Row> find(Feed feed, Set<String> keys) {
    return of(feed).map(snapshot -> new Shards(tx, feed).find(snapshot, keys)).orElse(List.of());
  }

  static String lockOf(Tx tx) {
    return "threat-snapshots/" + tx.organisation();
  }

  static String claim(Tx tx, Feed feed, String json) {
    return "threat-snapshot/%s/%s/%s".formatted(tx.organisation(), feed.word(), Sha256.hex(json));
  }
}
