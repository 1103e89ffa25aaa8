package org.countersign.app.threat;

import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.keys.Seals;
import org.countersign.app.people.Caller;
import org.countersign.app.permit.Permitted;
import org.countersign.app.records.Overseers;
import org.countersign.app.store.Database;
import org.countersign.core.Refusal;
import org.countersign.core.threat.Feed;
import org.countersign.core.threat.ThreatSettings;
import org.countersign.gateway.Uplink;

/** Fetches the feeds that are due. Any server may, and one at a time holds a feed's turn. */
@Service
public final class Refreshes {
  private static final Logger LOG = Logger.getLogger(Refreshes.class.getName());

  /** So that a source may be down for 18 hours before its snapshot is stale. */
  static final Duration EVERY = Duration.ofHours(6);

  static final Duration AFTER_FAILURE = Duration.ofMinutes(15);

  /** NVD takes half an hour, which the feeds that checks rest on must not wait for. */
  private final List<Lane> lanes = List.of(new Lane(true), new Lane(false));

  private final Database database;
  private final Permitted permitted;
  private final Seals seals;
  private final Uplink uplink;
  private final Clock clock;
  private volatile boolean started;

  @Inject
  Refreshes(Database database, Permitted permitted, Seals seals, Uplink uplink, Clock clock) {
    this.database = database;
    this.permitted = permitted;
    this.seals = seals;
    this.uplink = uplink;
    this.clock = clock;
  }

  private record Lane(List<Feed> feeds, ScheduledExecutorService timer) {
    // On a virtual thread, an interrupt also ends a read from a socket.
    Lane(boolean essential) {
      this(
          Stream.of(Feed.values()).filter(feed -> feed.isEssential() == essential).toList(),
          Executors.newSingleThreadScheduledExecutor(
              Thread.ofVirtual().name("threat-feeds").factory()));
    }
  }

  public void start() {
    started = true;
    for (Lane lane : lanes) {
      var _ =
          lane.timer()
              .scheduleWithFixedDelay(
                  () ->
                      logged(() ->
                          database
                              .organisations()
                              .forEach(id -> logged(() -> refresh(id, lane.feeds())))),
                  1,
                  1,
                  TimeUnit.MINUTES);
    }
  }

  /** Waits a moment, so that a fetch can hand its turn back. */
  public void stop() {
    started = false;
    lanes.forEach(lane -> lane.timer().shutdownNow());
    try {
      for (Lane lane : lanes) {
        var _ = lane.timer().awaitTermination(2, TimeUnit.SECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Makes each feed due, and does not wait for it. */
  public void request(Caller caller) {
    database.run(
        caller.organisation(),
        tx -> {
          Overseers.requireAdmin(tx, caller);
          if (StoredSettings.inForce(tx).mode() != ThreatSettings.Mode.FETCH) {
            throw Refusal.refused(
                "threats-not-fetched",
                "The server is not set to fetch the feeds.",
                "Let it fetch them, or import a bundle.");
          }
          new Turns(tx).makeDue(clock.instant());
        });
    wake(caller.organisation());
  }

  void wake(UUID organisation) {
    if (started) {
      lanes.forEach(
          lane -> lane.timer().execute(() -> logged(() -> refresh(organisation, lane.feeds()))));
    }
  }

  /** Returns when none of these is due and free. */
  void refresh(UUID organisation, List<Feed> feeds) {
    while (!Thread.currentThread().isInterrupted()) {
      UUID holder = UUID.randomUUID();
      Feed feed =
          database
              .call(organisation, tx -> new Turns(tx).claim(feeds, holder, clock.instant()))
              .orElse(null);
      if (feed == null) {
        return;
      }
      new Refresh(database, seals, uplink, clock, organisation, holder)
          .run(feed, permitted.of(organisation));
    }
  }

  private static void logged(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException failure) {
      LOG.log(Level.WARNING, "The threat feeds are left for the next round.", failure);
    }
  }
}
