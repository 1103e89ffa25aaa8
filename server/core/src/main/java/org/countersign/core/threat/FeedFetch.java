package org.countersign.core.threat;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.countersign.core.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * One fetch of one feed.
 *
 * @param address of its source or mirror
 * @param before the snapshot that an increment may build on
 * @param progress hears of each row
 */
public record FeedFetch(
    Feed feed,
    Fetcher fetcher,
    String address,
    @Nullable Snapshot before,
    Instant start,
    LongConsumer progress) {
  /** A source may show a record some time after the date that it gives it. */
  static final Duration OVERLAP = Duration.ofHours(2);

  public FeedFetch {
    before =
        before != null && before.origin().equals(address) && !before.time().isAfter(start)
            ? before
            : null;
  }

  /** All of it, or a {@link Refusal}. */
  public Harvest run() {
    Harvest harvest =
        switch (feed.source()) {
          case KEV -> KevReader.read(this);
          case EPSS -> EpssReader.read(this);
          case NVD -> NvdReader.read(this);
          case CVE -> CveReader.read(this);
          case OSV -> new OsvReader(this).read();
          case OWASP -> OwaspReader.read(this);
        };
    // Only CVE's is a list of recent changes, of which none may have a rating.
    if (harvest.isWhole() && harvest.rows() == 0 && feed != Feed.CVE) {
      throw empty();
    }
    return harvest;
  }

  /** The same fetch, without an increment. */
  public FeedFetch anew() {
    return new FeedFetch(feed, fetcher, address, null, start, progress);
  }

  public Snapshot snapshot(Harvest harvest, String digest, long records) {
    return new Snapshot(
        feed,
        digest,
        start,
        records,
        harvest.cursor(),
        harvest.isWhole() || before == null ? start : before.wholeAt(),
        address);
  }

  Optional<Instant> cursor() {
    return Optional.ofNullable(before).map(Snapshot::cursor);
  }

  Harvest harvest(boolean whole) {
    return new Harvest(feed, whole, progress);
  }

  /** A date in the future would make each later increment skip records. */
  void reach(Harvest harvest, Instant date) {
    harvest.reach(date.isAfter(start) ? start : date);
  }

  /** For a file that says when it was made. */
  void dated(Harvest harvest, Instant date) {
    if (cursor().filter(date::isBefore).isPresent()) {
      throw outdated(date);
    }
    reach(harvest, date);
  }

  Refusal outdated(Instant date) {
    return Refusal.unavailable(
        "feed-outdated",
        "The source has only an old edition of %s, of %s.".formatted(feed.title(), date),
        "Check that the mirror is kept up to date.");
  }

  Refusal empty() {
    return Refusal.unavailable(
        "feed-empty",
        "The source has no records of %s.".formatted(feed.title()),
        "Try again later, or check the address and the network.");
  }
}
