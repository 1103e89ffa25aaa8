package org.countersign.app.gateway;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.Logger;
import org.countersign.app.keys.WrappingKeys;
import org.countersign.app.store.Database;
import org.countersign.gateway.Gateway;
import org.countersign.kubernetes.Entrance;

/**
 * Opens a door for each run whose pod knocks with a valid ticket. A run that is over, or that the
 * database has not confirmed for a while, is cut off.
 */
final class TicketDoors implements Entrance.Register, AutoCloseable {
  private static final Logger LOG = Logger.getLogger(TicketDoors.class.getName());
  private static final Duration TICK = Duration.ofMillis(500);
  private static final Duration UNCONFIRMED = Duration.ofSeconds(10);

  private final Map<String, TicketDoor> doors = new ConcurrentHashMap<>();
  private final Database database;
  private final WrappingKeys keys;
  private final Gateway gateway;
  private final Clock clock;
  private volatile boolean closed;

  TicketDoors(Database database, WrappingKeys keys, Gateway gateway, Clock clock) {
    this.database = database;
    this.keys = keys;
    this.gateway = gateway;
    this.clock = clock;
    // Apart from the doors' own threads, which may hang in the database.
    Thread.ofPlatform().daemon().name("ticket-expiry").start(this::expire);
  }

  @Override
  public Optional<InetSocketAddress> serverOf(String tokenHash) {
    return mooring(tokenHash).map(Mooring::server);
  }

  @Override
  public Optional<Path> doorOf(String tokenHash) {
    return Optional.ofNullable(doors.get(tokenHash))
        .or(() -> open(tokenHash))
        .map(TicketDoor::socket);
  }

  @Override
  public void left(String tokenHash) {
    Optional.ofNullable(doors.get(tokenHash)).ifPresent(door -> confirm(tokenHash, door));
  }

  private Optional<Mooring> mooring(String tokenHash) {
    return database.inDirectory(tx -> Mooring.of(tx, keys, tokenHash));
  }

  private Optional<TicketDoor> open(String tokenHash) {
    Mooring mooring = mooring(tokenHash).orElse(null);
    UUID organisation = mooring == null ? null : mooring.organisation();
    UUID run = mooring == null ? null : mooring.run();
    if (organisation == null || run == null) {
      return Optional.empty();
    }
    return database.call(
        organisation,
        tx ->
            Tickets.read(tx, keys, run)
                .filter(_ -> Tickets.isValid(tx, run))
                .map(ticket -> {
                  long sent = Tickets.reading(tx, run).bytesSent();
                  return doors.computeIfAbsent(
                      tokenHash,
                      _ ->
                          watched(
                              tokenHash,
                              new TicketDoor(database, keys, clock, gateway, ticket, sent)));
                }));
  }

  private TicketDoor watched(String tokenHash, TicketDoor door) {
    Thread.ofVirtual()
        .name("ticket")
        .start(() -> {
          do {
            LockSupport.parkNanos(TICK.toNanos());
            confirm(tokenHash, door);
          } while (door.equals(doors.get(tokenHash)));
          door.close();
        });
    return door;
  }

  private void confirm(String tokenHash, TicketDoor door) {
    try {
      if (!door.confirm()) {
        cut(tokenHash, door);
      }
    } catch (RuntimeException e) {
      LOG.warning("A run cannot be confirmed: " + e);
    }
  }

  private void expire() {
    for (; !closed; LockSupport.parkNanos(TICK.toNanos())) {
      Instant oldest = clock.instant().minus(UNCONFIRMED);
      doors.forEach((tokenHash, door) -> {
        if (door.confirmed().isBefore(oldest)) {
          cut(tokenHash, door);
        }
      });
    }
  }

  private void cut(String tokenHash, TicketDoor door) {
    doors.remove(tokenHash, door);
    door.cut();
  }

  /** Calls that are cut are settled, and the last readings reported. */
  @Override
  public void close() {
    closed = true;
    doors.values().forEach(TicketDoor::cut);
    doors.forEach((tokenHash, door) -> {
      door.close();
      confirm(tokenHash, door);
      cut(tokenHash, door);
    });
  }
}
