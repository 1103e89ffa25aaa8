package org.countersign.app.threat;

import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.countersign.app.store.Tx;
import org.countersign.core.threat.Feed;
import org.jspecify.annotations.Nullable;

/**
 * When each feed is to be fetched, and which server is at it. Only a feed that the server fetches
 * has a row.
 */
record Turns(Tx tx) {
  /** A server that has died is replaced after this. */
  static final Duration HOLD = Duration.ofMinutes(5);

  /** A feed stays due while it is being fetched. */
  record Turn(@Nullable Instant due, @Nullable Long fetched, @Nullable String failure) {
    static final Turn NONE = new Turn(null, null, null);
  }

  Map<Feed, Turn> all(Instant now) {
    Map<Feed, Turn> turns = new EnumMap<>(Feed.class);
    tx.list(
            "select feed, due, case when held_until > ? then fetched end, failure from threat_turn",
            row ->
                Map.entry(
                    Feed.valueOf(row.getString(1)),
                    new Turn(
                        row.getTimestamp(2).toInstant(),
                        row.getObject(3, Long.class),
                        row.getString(4))),
            now)
        .forEach(turn -> turns.put(turn.getKey(), turn.getValue()));
    return turns;
  }

  /** A fetch that is under way ends at its next step. */
  void drop(Feed feed) {
    tx.update("delete from threat_turn where feed = ?", feed.name());
  }

  void add(Feed feed, Instant due) {
    tx.update(
        "insert into threat_turn (feed, due) values (?, ?) on conflict do nothing",
        feed.name(),
        due);
  }

  void makeDue(Instant now) {
    tx.update("update threat_turn set due = least(due, ?)", now);
  }

  /** Gives one of these feeds that is due to the holder. */
  Optional<Feed> claim(List<Feed> feeds, UUID holder, Instant now) {
    return tx.first(
        """
        update threat_turn set holder = ?, held_until = ?, fetched = 0
        where feed = (select feed from threat_turn, string_to_array(?, ',') as feeds
                      where feed = any(feeds) and due <= ? and (held_until is null or held_until <= ?)
                      order by array_position(feeds, feed) limit 1 for update of threat_turn skip locked)
        returning feed
        """,
        row -> Feed.valueOf(row.getString(1)),
        holder,
        now.plus(HOLD),
        feeds.stream().map(Feed::name).collect(Collectors.joining(",")),
        now,
        now);
  }

  /** Whether the holder still has it. */
  boolean renew(UUID holder, Instant from, long fetched) {
    return tx.update(
            "update threat_turn set held_until = ?, fetched = ? where holder = ?",
            from.plus(HOLD),
            fetched,
            holder)
        > 0;
  }

  /** Whether the holder still had it. */
  boolean release(UUID holder, Instant due, @Nullable String failure) {
    return tx.update(
            "update threat_turn set holder = null, held_until = null, due = ?, failure = ? where holder = ?",
            due,
            failure,
            holder)
        > 0;
  }
}
