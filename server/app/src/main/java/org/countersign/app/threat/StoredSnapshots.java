package org.countersign.app.threat;

import java.time.Instant;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.countersign.app.keys.Seals;
import org.countersign.app.store.Tx;
import org.countersign.core.Json;
import org.countersign.core.Sha256;
import org.countersign.core.threat.Feed;
import org.countersign.core.threat.Harvest;
import org.countersign.core.threat.Row;
import org.countersign.core.threat.Snapshot;

/** Each feed's newest snapshot, under a seal that the database's owner cannot make. */
final class StoredSnapshots {
  private final Tx tx;
  private final Map<Feed, Snapshot> sealed = new EnumMap<>(Feed.class);
  private final Set<Feed> altered = EnumSet.noneOf(Feed.class);

  private record Stored(String json, String seal) {}

  private StoredSnapshots(Tx tx) {
    this.tx = tx;
    Map<String, Stored> rows = new HashMap<>();
    tx.list(
            "select feed, snapshot, seal from threat_snapshot",
            row -> Map.entry(row.getString(1), new Stored(row.getString(2), row.getString(3))))
        .forEach(row -> rows.put(row.getKey(), row.getValue()));
    for (Feed feed : Feed.values()) {
      Stored row = rows.get(feed.name());
      if (row != null && tx.vouches(row.seal(), claim(feed, row.json()))) {
        sealed.put(feed, Json.read(row.json(), Snapshot.class));
      } else if (row != null) {
        altered.add(feed);
      }
    }
  }

  /** Until the transaction ends, no new snapshot takes away the shards of these. */
  static StoredSnapshots toRead(Tx tx) {
    tx.one("select pg_advisory_xact_lock_shared(hashtextextended(?, 0))", _ -> true, readersOf(tx));
    return new StoredSnapshots(tx);
  }

  /** One writer of snapshots or settings at a time. Take it before any team's lock. */
  static StoredSnapshots toWrite(Tx tx) {
    tx.lock("threat-writer/" + tx.organisation());
    return new StoredSnapshots(tx);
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
    if (altered.contains(feed)) {
      throw Shards.altered(feed);
    }
    return of(feed).map(snapshot -> new Shards(tx, feed).find(snapshot, keys)).orElse(List.of());
  }

  /** Readers go on meanwhile, and wait only for the last step of the transaction. */
  void replace(
      Feed feed,
      Harvest harvest,
      Instant now,
      Seals seals,
      Function<Shards.Written, Snapshot> snapshot) {
    Shards shards = new Shards(tx, feed);
    Shards.Written written = shards.write(harvest, sealed.get(feed), now);
    String json = Json.write(snapshot.apply(written));
    tx.update(
        "insert into threat_snapshot (feed, snapshot, seal) values (?, ?, ?) on conflict (organisation_id, feed) do update set snapshot = excluded.snapshot, seal = excluded.seal",
        feed.name(),
        json,
        seals.of(claim(feed, json)));
    dropShardsBut(shards, written.shards());
  }

  void remove(Feed feed) {
    tx.update("delete from threat_snapshot where feed = ?", feed.name());
    dropShardsBut(new Shards(tx, feed), List.of());
  }

  private void dropShardsBut(Shards shards, List<String> kept) {
    tx.beforeCommit(() -> {
      tx.lock(readersOf(tx));
      shards.keepOnly(kept);
    });
  }

  private static String readersOf(Tx tx) {
    return "threat-readers/" + tx.organisation();
  }

  private String claim(Feed feed, String json) {
    return "threat-snapshot/%s/%s/%s".formatted(tx.organisation(), feed.word(), Sha256.hex(json));
  }
}
