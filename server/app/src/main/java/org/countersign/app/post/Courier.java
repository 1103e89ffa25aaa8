package org.countersign.app.post;

import jakarta.inject.Inject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.peer.Peers;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.witness.Offers;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Authority;
import org.countersign.core.peer.Peer;
import org.countersign.core.peer.Way;
import org.countersign.core.post.EnvelopeState;

/**
 * Sends and pulls every few seconds. Each peer has its own thread, so a slow one delays no other.
 */
@Service
public final class Courier {
  private static final Logger LOG = Logger.getLogger(Courier.class.getName());
  private static final int EVERY_SECONDS = 3;
  private static final int TIDY_MINUTES = 10;
  private static final Duration REFUSALS_KEPT = Duration.ofDays(30);

  private record Lane(TeamId team, String peer) {}

  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().daemon().name("courier").factory());
  private final Set<Lane> busy = ConcurrentHashMap.newKeySet();
  private final Database database;
  private final Decisions decisions;
  private final Peers peers;
  private final ByMailbox mailbox;
  private final ByHttps https;
  private final Offers offers;

  @Inject
  Courier(
      Database database,
      Decisions decisions,
      Peers peers,
      ByMailbox mailbox,
      ByHttps https,
      Offers offers) {
    this.database = database;
    this.decisions = decisions;
    this.peers = peers;
    this.mailbox = mailbox;
    this.https = https;
    this.offers = offers;
  }

  public void start() {
    var _ =
        timer.scheduleWithFixedDelay(
            () -> eachTeam(this::dispatch), EVERY_SECONDS, EVERY_SECONDS, TimeUnit.SECONDS);
    var _ =
        timer.scheduleWithFixedDelay(() -> eachTeam(this::tidy), 1, TIDY_MINUTES, TimeUnit.MINUTES);
    var _ = timer.scheduleWithFixedDelay(() -> eachTeam(offers::sendDue), 1, 1, TimeUnit.MINUTES);
  }

  public void stop() {
    timer.shutdownNow();
  }

  /** What is due for one team, in the caller's thread. */
  public void round(TeamId team) {
    reachable(team).forEach(peer -> carry(team, peer));
  }

  private void dispatch(TeamId team) {
    for (Peer peer : reachable(team)) {
      Lane lane = new Lane(team, peer.name());
      if (busy.add(lane)) {
        Thread.ofVirtual()
            .name("courier")
            .start(() -> {
              try {
                logged(() -> carry(team, peer));
              } finally {
                busy.remove(lane);
              }
            });
      }
    }
  }

  private List<Peer> reachable(TeamId team) {
    return database.call(team.organisation(), tx -> peers.active(tx, team)).stream()
        .filter(peer -> peer.terms().route().way() != Way.HAND)
        .toList();
  }

  private void carry(TeamId team, Peer peer) {
    if (peer.terms().route().way() == Way.MAILBOX) {
      mailbox.tend(team, peer);
    } else {
      var _ = https.send(team, peer);
    }
  }

  /** Gives up what has expired on its way, and forgets what can no longer be replayed. */
  void tidy(TeamId team) {
    Instant now = decisions.now();
    database.run(
        team.organisation(),
        tx -> {
          LockedTeam locked = decisions.lock(tx, team);
          tx.update(
              "delete from envelope where team_id = ? and number is null and expires_at < ?",
              team.team(),
              now.minus(Duration.ofDays(1)));
          tx.update(
              "delete from envelope_refusal where team_id = ? and last_at < ?",
              team.team(),
              now.minus(REFUSALS_KEPT));
          for (StoredEnvelope stored :
              StoredEnvelope.where(
                  tx, team, Departures.OPEN + " and number is not null and expires_at < ?", now)) {
            if (stored.awaitsReceipt()) {
              new EnvelopeRows(locked)
                  .move(
                      stored,
                      EnvelopeState.FAILED,
                      "It expired before a receipt came.",
                      Authority.SERVER,
                      Map.of("cause", "expired"));
            }
          }
        });
  }

  private void eachTeam(Consumer<TeamId> work) {
    logged(() ->
        database.inDirectory(Federating::all).forEach(team -> logged(() -> work.accept(team))));
  }

  private void logged(Runnable work) {
    try {
      work.run();
    } catch (Refusal damaged) {
      // That team's own pages report it.
      LOG.fine(damaged.getMessage());
    } catch (RuntimeException failure) {
      LOG.log(
          timer.isShutdown() ? Level.FINE : Level.WARNING,
          "Envelopes are left for the next round.",
          failure);
    }
  }
}
