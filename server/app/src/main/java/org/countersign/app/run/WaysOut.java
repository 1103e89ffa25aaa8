package org.countersign.app.run;

import jakarta.inject.Inject;
import java.time.Clock;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.gateway.Meter;
import org.countersign.app.gateway.Ticket;
import org.countersign.app.gateway.Tickets;
import org.countersign.app.guard.GuardTerms;
import org.countersign.app.jobs.Lease;
import org.countersign.app.keys.WrappingKeys;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.core.egress.Permits;
import org.countersign.core.serving.RunnerSettings;
import org.countersign.core.team.Casting.Cast;
import org.countersign.gateway.Gateway;
import org.countersign.gateway.Guard;

/** Gives each run its way out: a door in this process, or a ticket for a gateway of its own. */
@Service
final class WaysOut {
  private final boolean byTicket;
  private final Database database;
  private final Gateway gateway;
  private final Tickets tickets;
  private final WrappingKeys keys;
  private final Providers providers;
  private final Clock clock;

  @Inject
  WaysOut(
      RunnerSettings settings,
      Database database,
      Gateway gateway,
      Tickets tickets,
      WrappingKeys keys,
      Providers providers,
      Clock clock) {
    this.byTicket = settings.cluster() != null;
    this.database = database;
    this.gateway = gateway;
    this.tickets = tickets;
    this.keys = keys;
    this.providers = providers;
    this.clock = clock;
  }

  /** Whether a run goes on without its job, for the next one to adopt. */
  boolean outlastJobs() {
    return byTicket;
  }

  Ticket ticket(Venue site, RunOrder order, String image, Permits permits) {
    Lease lease = site.lease();
    Cast cast = order.cast();
    return new Ticket(
        lease.team(),
        lease.owner(),
        UUID.randomUUID(),
        order.network(),
        permits,
        order.upload(),
        providers.access(lease.team(), site.policy(), cast, order.sandbox().webSearch()),
        site.policy(),
        cast == null ? null : cast.bot(),
        byTicket ? order.digest(site, image) : "",
        // A pod's deadline cannot be put off.
        new GuardTerms(
            order.plan(),
            byTicket ? clock.instant().plus(order.limits().time()) : null,
            order.sandbox().connectors()),
        providers.connectors(lease.team(), site.policy(), order.sandbox(), permits));
  }

  /** In the transaction that records the run's start. */
  void announce(Tx tx, Ticket ticket) {
    if (byTicket) {
      tickets.issue(tx, ticket);
    }
  }

  WayOut open(Lease lease, Ticket ticket, RunLog log) {
    if (byTicket) {
      return new WayOut.ByTicket(lease, ticket.run(), log, database);
    }
    Meter meter = new Meter(log.mask(), log::say, ticket.purse(database, clock, lease::pin));
    Guard guard = ticket.guard(database, keys, clock, log.mask(), lease::pin);
    return new WayOut.OwnDoor(
        lease,
        ticket.run(),
        log,
        meter,
        gateway.open(ticket.access(0, database, keys, lease::pin), meter, guard));
  }
}
