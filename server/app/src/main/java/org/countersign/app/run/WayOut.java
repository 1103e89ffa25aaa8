package org.countersign.app.run;

import java.nio.file.Path;
import java.util.UUID;
import org.countersign.app.gateway.Meter;
import org.countersign.app.gateway.Reading;
import org.countersign.app.gateway.Tickets;
import org.countersign.app.jobs.JobAbandoned;
import org.countersign.app.jobs.Lease;
import org.countersign.app.store.Database;
import org.countersign.app.store.StoreException;
import org.countersign.app.store.Tx;
import org.countersign.gateway.Door;

/** A run's way out, as its supervisor sees it. */
sealed interface WayOut extends AutoCloseable {
  Path socket();

  /** Saves what the run has printed, and returns what the gateway has counted. */
  Reading save(Tx tx);

  /** Whether the run may go on without this job, for another to adopt. */
  boolean outlastsJob();

  void cut();

  @Override
  void close();

  /** A door of the gateway in this process. */
  record OwnDoor(Lease lease, UUID run, RunLog log, Meter meter, Door door) implements WayOut {
    @Override
    public Path socket() {
      return door.socket();
    }

    @Override
    public Reading save(Tx tx) {
      var _ = log.save(tx, lease.owner(), run);
      return meter.reading();
    }

    @Override
    public boolean outlastsJob() {
      return false;
    }

    @Override
    public void cut() {
      door.cut();
    }

    @Override
    public void close() {
      door.close();
    }
  }

  /** A gateway of its own, which cuts the run off by itself once its ticket is void. */
  record ByTicket(Lease lease, UUID run, RunLog log, Database database) implements WayOut {
    /** A pod's token is its identity. */
    @Override
    public Path socket() {
      return Path.of("/dev/null");
    }

    @Override
    public Reading save(Tx tx) {
      // Two servers must not both write the log, nor one end a run that the other has adopted.
      if (!lease.pin(tx) && Tickets.isValid(tx, run)) {
        throw new JobAbandoned("Another job has taken the run over.");
      }
      Reading reading = Tickets.reading(tx, run).masked(log.mask());
      reading.withheld().forEach(log::note);
      Tickets.logged(tx, run, log.save(tx, lease.owner(), run));
      return reading;
    }

    /** In doubt it does: the gateway cuts off a run that it cannot confirm. */
    @Override
    public boolean outlastsJob() {
      try {
        return database.call(lease.team().organisation(), tx -> Tickets.isValid(tx, run));
      } catch (StoreException e) {
        return true;
      }
    }

    @Override
    public void cut() {}

    @Override
    public void close() {}
  }
}
