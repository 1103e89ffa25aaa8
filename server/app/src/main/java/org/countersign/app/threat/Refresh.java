package org.countersign.app.threat;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.countersign.app.keys.Seals;
import org.countersign.app.store.Database;
import org.countersign.core.Refusal;
import org.countersign.core.egress.EgressDecision;
import org.countersign.core.egress.Permits;
import org.countersign.core.egress.Target;
import org.countersign.core.threat.Feed;
import org.countersign.core.threat.FeedFetch;
import org.countersign.core.threat.Fetcher;
import org.countersign.core.threat.Harvest;
import org.countersign.core.threat.Snapshot;
import org.countersign.core.threat.ThreatSettings;
import org.countersign.gateway.Uplink;

/**
 * One server's turn at one feed. Before each request it makes sure that it still has the turn, and
 * is still to fetch.
 */
final class Refresh extends UplinkTransport {
  private static final Logger LOG = Logger.getLogger(Refresh.class.getName());
  private static final Duration REPORT_EVERY = Duration.ofSeconds(1);

  private final Database database;
  private final Seals seals;
  private final UUID organisation;
  private final UUID holder;
  private Instant reported = Instant.EPOCH;
  private long fetched;

  Refresh(
      Database database, Seals seals, Uplink uplink, Clock clock, UUID organisation, UUID holder) {
    super(uplink, clock);
    this.database = database;
    this.seals = seals;
    this.organisation = organisation;
    this.holder = holder;
  }

  void run(Feed feed, Permits permits) {
    try {
      String address =
          database.call(organisation, StoredSettings::inForce).addressOf(feed.source());
      Snapshot before =
          database.call(organisation, tx -> StoredSnapshots.toRead(tx).of(feed)).orElse(null);
      fetch(
          new FeedFetch(
              feed,
              new Fetcher(this, List.of(address), permits),
              address,
              before,
              now(),
              this::progress));
    } catch (Refusal refusal) {
      fail(refusal.getMessage());
    } catch (RuntimeException failure) {
      LOG.log(Level.WARNING, "A threat feed could not be fetched.", failure);
      fail("The server could not do that. Try again; if it fails again, its log names the cause.");
    }
  }

  private void fetch(FeedFetch fetch) {
    if (!store(fetch, fetch.run())) {
      var _ = store(fetch.anew(), fetch.anew().run());
    }
  }

  /** False if an increment has lost what it builds on. */
  private boolean store(FeedFetch fetch, Harvest harvest) {
    try {
      return database.call(
          organisation,
          tx -> {
            StoredSnapshots stored = StoredSnapshots.toWrite(tx);
            if (!harvest.isWhole()
                && !stored.of(fetch.feed()).equals(Optional.ofNullable(fetch.before()))) {
              return false;
            }
            if (new Turns(tx).release(holder, now().plus(Refreshes.EVERY), null)) {
              stored.replace(
                  fetch.feed(),
                  harvest,
                  now(),
                  seals,
                  written -> fetch.snapshot(harvest, written.digest(), written.records()));
            }
            return true;
          });
    } catch (Refusal refusal) {
      if (refusal.code().equals(Shards.ALTERED)) {
        return false;
      }
      throw refusal;
    }
  }

  private void fail(String why) {
    // An interrupted thread gets no connection from the pool.
    boolean stopping = Thread.interrupted();
    try {
      database.run(
          organisation,
          tx ->
              new Turns(tx)
                  .release(
                      holder,
                      stopping ? now() : now().plus(Refreshes.AFTER_FAILURE),
                      stopping ? null : why));
    } finally {
      if (stopping) {
        Thread.currentThread().interrupt();
      }
    }
  }

  @Override
  public EgressDecision decide(Target target, boolean permitted) {
    hold(now());
    return super.decide(target, permitted);
  }

  @Override
  public void pause(Duration time) throws InterruptedException {
    hold(now().plus(time));
    super.pause(time);
  }

  private void progress(long rows) {
    fetched = rows;
    if (now().isAfter(reported.plus(REPORT_EVERY))) {
      hold(now());
    }
  }

  private void hold(Instant from) {
    reported = now();
    if (!database.call(
        organisation,
        tx ->
            StoredSettings.inForce(tx).mode() == ThreatSettings.Mode.FETCH
                && new Turns(tx).renew(holder, from, fetched))) {
      throw Refusal.unavailable("feed-interrupted", "The fetch was interrupted.", "");
    }
  }
}
