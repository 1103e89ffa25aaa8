package org.countersign.app.gateway;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.UUID;
import java.util.function.Predicate;
import org.countersign.app.keys.WrappingKeys;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.core.mask.SecretMask;
import org.countersign.core.outage.Trouble;
import org.countersign.gateway.Admission;
import org.countersign.gateway.Door;
import org.countersign.gateway.Gateway;
import org.countersign.gateway.ModelCall;
import org.countersign.gateway.RunEvents;
import org.jspecify.annotations.Nullable;

/** A run's door in the gateway's own process. What it counts goes to the server by the database. */
final class TicketDoor implements RunEvents, AutoCloseable {
  private final UUID id = UUID.randomUUID();
  private final Database database;
  private final Clock clock;
  private final Ticket ticket;
  private final Meter meter;
  private final Door door;
  private volatile Instant confirmed;
  private Reading reported = Reading.NONE;

  /** {@code sent} is what the run has uploaded through other doors. */
  TicketDoor(
      Database database,
      WrappingKeys keys,
      Clock clock,
      Gateway gateway,
      Ticket ticket,
      long sent) {
    this.database = database;
    this.clock = clock;
    this.ticket = ticket;
    SecretMask mask = ticket.mask();
    Predicate<Tx> goesOn = tx -> Tickets.pin(tx, ticket.run());
    meter = new Meter(mask, _ -> {}, ticket.purse(database, clock, goesOn));
    confirmed = clock.instant();
    door =
        gateway.open(
            ticket.access(sent, database, keys, goesOn),
            this,
            ticket.guard(database, keys, clock, mask, goesOn));
  }

  Path socket() {
    return door.socket();
  }

  /** When the database last said that the run goes on. */
  Instant confirmed() {
    return confirmed;
  }

  /**
   * Reports what is new. False if the run is over, or has passed its upload limit by other doors.
   */
  synchronized boolean confirm() {
    Reading now = meter.reading();
    Long upload = ticket.upload();
    boolean goesOn =
        database.call(
            ticket.team().organisation(),
            tx ->
                now.equals(reported)
                    ? Tickets.isValid(tx, ticket.run())
                    : Tickets.report(tx, ticket.run(), id, now)
                        && (upload == null
                            || now.bytesSent() == reported.bytesSent()
                            || Tickets.reading(tx, ticket.run()).bytesSent() <= upload));
    reported = now;
    if (goesOn) {
      confirmed = clock.instant();
    }
    return goesOn;
  }

  /** A host is on record before it is dialled. */
  @Override
  public void decided(String hostAndPort, boolean allowed, String reason) {
    meter.decided(hostAndPort, allowed, reason);
    if (hasNewHost() && !confirm()) {
      door.cut();
      throw new IllegalStateException("The run is over.");
    }
  }

  private synchronized boolean hasNewHost() {
    return meter.reading().hosts().size() != reported.hosts().size();
  }

  @Override
  public void carried(String hostAndPort, long sent, long received) {
    meter.carried(hostAndPort, sent, received);
  }

  /** Like an outage, a refusal is reported before the bot hears of it and ends. */
  @Override
  public Admission admit(ModelCall call) {
    Admission admission = meter.admit(call);
    if (admission instanceof Admission.Refused) {
      var _ = confirm();
    }
    return admission;
  }

  @Override
  public void withheld(String note) {
    meter.withheld(note);
  }

  @Override
  public void answered(@Nullable Trouble trouble) {
    meter.answered(trouble);
    var _ = confirm();
  }

  /** Ends every connection at once. */
  void cut() {
    door.cut();
  }

  @Override
  public void close() {
    door.close();
  }
}
