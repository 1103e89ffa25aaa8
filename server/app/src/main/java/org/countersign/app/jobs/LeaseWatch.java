package org.countersign.app.jobs;

import jakarta.inject.Inject;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.countersign.app.Service;
import org.countersign.app.store.Database;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;

/**
 * Tells a run at once that its lease was cut, on whichever replica. The news may be lost, so a
 * lease that has not been confirmed for a while counts as cut too.
 */
@Service
public final class LeaseWatch implements AutoCloseable {
  static final String CHANNEL = "lease_cut";
  private static final Logger LOG = Logger.getLogger(LeaseWatch.class.getName());
  private static final Duration UNCONFIRMED = Duration.ofSeconds(10);
  private static final Duration TICK = Duration.ofMillis(500);

  private final Map<String, Watched> watched = new ConcurrentHashMap<>();
  private final Database database;
  private final Clock clock;
  private volatile boolean closed;

  @Inject
  public LeaseWatch(Database database, Clock clock) {
    this.database = database;
    this.clock = clock;
    Thread.ofPlatform().daemon().name("lease-news").start(this::listen);
    Thread.ofPlatform().daemon().name("lease-expiry").start(this::expire);
  }

  /** One lease, for as long as a sandbox depends on it. */
  public final class Watched implements AutoCloseable {
    private final String token;
    private final Runnable cutOff;
    private final AtomicBoolean lost = new AtomicBoolean();
    private volatile Instant confirmed = clock.instant();

    private Watched(String token, Runnable cutOff) {
      this.token = token;
      this.cutOff = cutOff;
    }

    public void confirm() {
      confirmed = clock.instant();
    }

    public boolean isLost() {
      return lost.get();
    }

    private void lose() {
      if (!lost.getAndSet(true)) {
        Thread.ofPlatform().daemon().name("lease-lost").start(cutOff);
      }
    }

    @Override
    public void close() {
      watched.remove(token, this);
    }
  }

  /** {@code cutOff} runs at most once, on a thread of its own. */
  public Watched watch(Lease lease, Runnable cutOff) {
    Watched one = new Watched(lease.token().toString(), cutOff);
    watched.put(one.token, one);
    return one;
  }

  private void listen() {
    while (!closed) {
      try (Connection connection = database.connections().getConnection();
          Statement statement = connection.createStatement()) {
        statement.execute("listen " + CHANNEL);
        while (!closed) {
          for (PGNotification news :
              connection.unwrap(PGConnection.class).getNotifications((int) TICK.toMillis())) {
            Optional.ofNullable(watched.get(news.getParameter())).ifPresent(Watched::lose);
          }
        }
      } catch (SQLException e) {
        LOG.log(Level.FINE, "Not listening for cut leases.", e);
        LockSupport.parkNanos(TICK.toNanos());
      }
    }
  }

  private void expire() {
    while (!closed) {
      Instant oldest = clock.instant().minus(UNCONFIRMED);
      watched.values().stream()
          .filter(one -> one.confirmed.isBefore(oldest))
          .forEach(Watched::lose);
      LockSupport.parkNanos(TICK.toNanos());
    }
  }

  @Override
  public void close() {
    closed = true;
  }
}
