package org.countersign.app.run;

import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.countersign.app.Service;
import org.countersign.app.gateway.Reading;
import org.countersign.app.guard.CallRecords;
import org.countersign.app.jobs.JobAbandoned;
import org.countersign.app.jobs.Jobs;
import org.countersign.app.jobs.Lease;
import org.countersign.app.jobs.LeaseWatch;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.core.sandbox.Ending;
import org.countersign.core.sandbox.Sandbox;
import org.jspecify.annotations.Nullable;

/** Stays with one sandbox from its start, saves its log, and lets it live only under the lease. */
final class RunWatch {
  private static final long WATCH_MILLIS = 250;

  /** What every watch needs. */
  @Service
  static final class Watches {
    private final Database database;
    private final Jobs jobs;
    private final LeaseWatch leases;
    private final CallRecords calls;
    private final Clock clock;

    @Inject
    Watches(Database database, Jobs jobs, LeaseWatch leases, CallRecords calls, Clock clock) {
      this.calls = calls;
      this.database = database;
      this.jobs = jobs;
      this.leases = leases;
      this.clock = clock;
    }

    RunWatch of(Lease lease, UUID run, RunLog log, WayOut way) {
      return new RunWatch(this, lease, run, log, way);
    }
  }

  private final Watches parts;
  private final Lease lease;
  private final UUID run;
  private final RunLog log;
  private final WayOut way;
  private final CompletableFuture<Optional<Ending>> ending = new CompletableFuture<>();
  private @Nullable Thread starter;
  private @Nullable Sandbox sandbox;
  private @Nullable Consumer<Sandbox> fate;
  private long lastLook = System.nanoTime();

  private RunWatch(Watches parts, Lease lease, UUID run, RunLog log, WayOut way) {
    this.parts = parts;
    this.lease = lease;
    this.run = run;
    this.log = log;
    this.way = way;
  }

  /**
   * Empty if {@code start} has no sandbox. However this returns, no process of the run is left,
   * unless it is left to another job.
   */
  Optional<Ending> see(Supplier<Optional<Sandbox>> start) {
    Lingering lingering = new Lingering(parts.clock);
    Thread.ofPlatform().daemon().name("run-" + run).start(() -> carryOut(start));
    try (LeaseWatch.Watched watched = parts.leases.watch(lease, this::abandon)) {
      while (true) {
        Reading reading = confirm(watched);
        try {
          Optional<Ending> ended = ending.get(WATCH_MILLIS, TimeUnit.MILLISECONDS);
          requireLease(watched);
          return ended;
        } catch (ExecutionException e) {
          requireLease(watched);
          throw failure(e);
        } catch (TimeoutException stillRunning) {
          if (lingering.isOver(log.hasResult(), log.writes() + reading.answers())) {
            stop();
            return ending.get().map(_ -> Lingering.ENDING);
          }
        }
      }
    } catch (InterruptedException e) {
      abandon();
      Thread.currentThread().interrupt();
      throw new JobAbandoned("The server is stopping.");
    } catch (ExecutionException e) {
      throw failure(e);
    } finally {
      if (!ending.isDone()) {
        abandon();
        var _ = ending.exceptionally(_ -> Optional.empty()).join();
      }
    }
  }

  /** Saves the log and the gateway's count. */
  Reading save(Tx tx) {
    Reading reading = way.save(tx);
    // A ticket's readings go with it, and the run's row then keeps the last of them.
    if (!reading.equals(Reading.NONE)) {
      tx.em().find(RunRow.class, run).meter(reading.hosts(), reading.tokens());
    }
    return reading;
  }

  /** Last of all: frees the sandbox of a run whose end is on record, and leaves any other. */
  void letGo() {
    Sandbox standing;
    synchronized (this) {
      standing = sandbox;
    }
    if (standing != null) {
      if (way.outlastsJob()) {
        standing.leave();
      } else {
        standing.release();
      }
    }
  }

  synchronized Optional<String> imageDigest() {
    return Optional.ofNullable(sandbox).flatMap(Sandbox::imageDigest);
  }

  private void carryOut(Supplier<Optional<Sandbox>> start) {
    try {
      ending.complete(
          mayStart() ? start.get().map(this::started).map(Sandbox::await) : Optional.empty());
    } catch (RuntimeException e) {
      ending.completeExceptionally(e);
    } finally {
      ending.completeExceptionally(new IllegalStateException("The run's thread died."));
    }
  }

  private synchronized boolean mayStart() {
    // Only a pod's start can take minutes.
    starter = way instanceof WayOut.ByTicket ? Thread.currentThread() : null;
    return fate == null;
  }

  private synchronized Sandbox started(Sandbox standing) {
    sandbox = standing;
    if (fate != null) {
      var _ = Thread.interrupted();
      fate.accept(standing);
    }
    return standing;
  }

  private void abandon() {
    if (way.outlastsJob()) {
      decide(Sandbox::leave);
    } else {
      stop();
    }
  }

  private void stop() {
    way.cut();
    decide(Sandbox::stop);
  }

  private synchronized void decide(Consumer<Sandbox> what) {
    fate = what;
    if (sandbox != null) {
      what.accept(sandbox);
    } else if (starter != null) {
      starter.interrupt();
    }
  }

  private Reading confirm(LeaseWatch.Watched watched) {
    Optional<Reading> held =
        parts.database.insist(
            lease.team().organisation(),
            tx -> {
              attendCalls(tx);
              return Optional.of(save(tx)).filter(_ -> lease.isHeld(tx));
            });
    if (held.isEmpty() || parts.jobs.isStopping()) {
      throw new JobAbandoned(
          held.isEmpty() ? "The job has lost its lease." : "The server is stopping.");
    }
    watched.confirm();
    return held.get();
  }

  /** The time for which a tool call waits for a person is not the bot's. */
  private void attendCalls(Tx tx) {
    boolean waits = parts.calls.attend(tx, lease, run);
    long now = System.nanoTime();
    synchronized (this) {
      if (waits && sandbox != null) {
        sandbox.allowLonger(Duration.ofNanos(now - lastLook));
      }
    }
    lastLook = now;
  }

  private static void requireLease(LeaseWatch.Watched watched) {
    if (watched.isLost()) {
      throw new JobAbandoned("The job has lost its lease.");
    }
  }

  private static RuntimeException failure(ExecutionException e) {
    return e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
  }
}
