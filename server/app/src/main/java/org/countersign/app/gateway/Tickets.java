package org.countersign.app.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.inject.Inject;
import java.util.Optional;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.jobs.JobAbandoned;
import org.countersign.app.jobs.Lease;
import org.countersign.app.keys.KeyPurpose;
import org.countersign.app.keys.Wrapped;
import org.countersign.app.keys.WrappingKeys;
import org.countersign.app.store.Tx;
import org.countersign.core.Json;

/**
 * The tickets of the runs in pods. A run is served while it has one and its owner has a lease,
 * whichever server holds that. A ticket is wrapped, so the database's owner can neither read nor
 * widen it.
 */
@Service
public final class Tickets {
  /** A run that goes on, and how many of its writes its stored log holds. */
  public record Left(UUID run, long writes) {}

  private final WrappingKeys keys;
  private final StoredBerths berths;

  @Inject
  Tickets(WrappingKeys keys, StoredBerths berths) {
    this.berths = berths;
    this.keys = keys;
  }

  public void issue(Tx tx, Ticket ticket) {
    Wrapped wrapped =
        keys.wrap(
            KeyPurpose.PROVIDER, Json.write(ticket).getBytes(UTF_8), context(tx, ticket.run()));
    tx.update(
        "insert into run_ticket (run_id, owner_id, key_id, wrapped) values (?, ?, ?, ?)",
        ticket.run(),
        ticket.owner(),
        wrapped.keyId(),
        wrapped.bytes());
  }

  static Optional<Ticket> read(Tx tx, WrappingKeys keys, UUID run) {
    return tx.first(
            "select key_id, wrapped from run_ticket where run_id = ?",
            row -> new Wrapped(row.getString(1), row.getBytes(2)),
            run)
        .map(wrapped ->
            Json.read(
                new String(keys.unwrap(KeyPurpose.PROVIDER, wrapped, context(tx, run)), UTF_8),
                Ticket.class));
  }

  /** Has this server answer for the owner's run that was started for this very order. */
  public Optional<Left> takeOver(Tx tx, Lease lease, String order) {
    if (!lease.pin(tx)) {
      throw new JobAbandoned("The job has lost its lease.");
    }
    UUID owner = lease.owner();
    Optional<Left> found =
        tx
            .list(
                "select run_id, writes from run_ticket where owner_id = ?",
                row -> new Left(row.getObject(1, UUID.class), row.getLong(2)),
                owner)
            .stream()
            .filter(left ->
                read(tx, keys, left.run())
                    .filter(ticket -> ticket.owner().equals(owner) && ticket.order().equals(order))
                    .isPresent())
            .findFirst();
    found.ifPresent(left -> berths.takeOver(tx, left.run()));
    return found;
  }

  /** Whether the owner has a run that a job could adopt. */
  public static boolean anyOf(Tx tx, UUID owner) {
    return tx.first("select from run_ticket where owner_id = ? limit 1", _ -> true, owner)
        .isPresent();
  }

  public static boolean isValid(Tx tx, UUID run) {
    return tx.first(
            "select from run_ticket t where run_id = ? and exists (select from lease where owner_id = t.owner_id)",
            _ -> true,
            run)
        .isPresent();
  }

  /** Like {@link #isValid}, and keeps the run from ending until the commit. */
  static boolean pin(Tx tx, UUID run) {
    lock(tx, run);
    return isValid(tx, run);
  }

  public static void logged(Tx tx, UUID run, long writes) {
    tx.update(
        "update run_ticket set writes = ? where run_id = ? and writes < ?", writes, run, writes);
  }

  /** Over all the doors that the run has had. */
  public static Reading reading(Tx tx, UUID run) {
    return tx
        .list(
            "select reading from run_reading where run_id = ? order by saved_at",
            row -> Json.read(row.getString(1), Reading.class),
            run)
        .stream()
        .reduce(Reading.NONE, Reading::plus);
  }

  /** False, and nothing is kept, if the run is over. */
  static boolean report(Tx tx, UUID run, UUID door, Reading reading) {
    return pin(tx, run)
        && tx.update(
                """
                insert into run_reading (run_id, door, reading) values (?, ?, ?)
                on conflict (organisation_id, run_id, door) do update set reading = excluded.reading, saved_at = excluded.saved_at
                """,
                run,
                door,
                Json.write(reading))
            == 1;
  }

  /** At a run's end. Returns its last reading, if it had a ticket. */
  public static Optional<Reading> withdraw(Tx tx, UUID run) {
    if (tx.first("select from run_ticket where run_id = ?", _ -> true, run).isEmpty()) {
      return Optional.empty();
    }
    lock(tx, run);
    Reading last = reading(tx, run);
    tx.update("delete from run_ticket where run_id = ?", run);
    tx.update("delete from directory.berth where run_id = ?", run);
    return Optional.of(last);
  }

  private static void lock(Tx tx, UUID run) {
    tx.lock("ticket/" + run);
  }

  private static String context(Tx tx, UUID run) {
    return "ticket/%s/%s".formatted(tx.organisation(), run);
  }
}
