package org.countersign.app.run;

import jakarta.inject.Inject;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.countersign.app.Service;
import org.countersign.app.budget.Purse;
import org.countersign.app.jobs.JobAbandoned;
import org.countersign.app.jobs.Jobs;
import org.countersign.app.jobs.Lease;
import org.countersign.app.jobs.LeaseWatch;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.LockedLedger;
import org.countersign.app.permit.Permitted;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Secrets;
import org.countersign.core.Refusal;
import org.countersign.core.egress.EgressRules;
import org.countersign.core.egress.Permits;
import org.countersign.core.outage.Trouble;
import org.countersign.core.sandbox.Ending;
import org.countersign.core.sandbox.Runner;
import org.countersign.core.sandbox.Sandbox;
import org.countersign.core.sandbox.SandboxNetwork;
import org.countersign.core.sandbox.SandboxSpec;
import org.countersign.core.task.LaunchView;
import org.countersign.core.task.RunView;
import org.countersign.core.team.Casting.Cast;
import org.countersign.gateway.Door;
import org.countersign.gateway.Gateway;
import org.countersign.gateway.RunAccess;
import org.countersign.gateway.SandboxTrust;
import org.jspecify.annotations.Nullable;

/** Sees one run through: on record before it starts, and alive only while its lease is held. */
@Service
final class Supervisor {
  private static final long WATCH_MILLIS = 250;

  private final Database database;
  private final Ledger ledger;
  private final RunRecords records;
  private final Runner runner;
  private final Gateway gateway;
  private final SandboxTrust trust;
  private final Providers providers;
  private final Secrets secrets;
  private final Jobs jobs;
  private final Clock clock;
  private final LeaseWatch leases;
  private final Permitted permitted;

  @Inject
  Supervisor(
      Database database,
      Ledger ledger,
      RunRecords records,
      Runner runner,
      Gateway gateway,
      SandboxTrust trust,
      Providers providers,
      Secrets secrets,
      Jobs jobs,
      Clock clock,
      LeaseWatch leases,
      Permitted permitted) {
    this.database = database;
    this.ledger = ledger;
    this.records = records;
    this.runner = runner;
    this.gateway = gateway;
    this.trust = trust;
    this.providers = providers;
    this.secrets = secrets;
    this.jobs = jobs;
    this.clock = clock;
    this.leases = leases;
    this.permitted = permitted;
  }

  /** What is known of a run while it goes on. */
  private record Live(UUID id, Lease lease, RunLog log, Meter meter) {
    void save(Tx tx) {
      log.save(tx, lease.owner(), id);
      tx.em().find(RunRow.class, id).meter(meter.hosts(), meter.tokens());
    }
  }

  RunOutcome run(Site site, RunOrder order) {
    Lease lease = site.lease();
    UUID id = UUID.randomUUID();
    Permits permits = permitted.of(lease.team().organisation());
    permits.require(order.toolchain());
    EgressRules hosts = EgressRules.of(order.network(), permits);
    RunAccess access =
        new RunAccess(
            hosts,
            providers.access(
                lease.team(), site.policy(), order.cast(), order.sandbox().webSearch()),
            order.upload());
    Cast cast = order.cast();
    RunLog log = new RunLog(order.transcript(), secrets.mask(lease.team()));
    Live live =
        new Live(
            id,
            lease,
            log,
            new Meter(
                log,
                cast == null
                    ? null
                    : new Purse(database, clock, lease, id, site.policy(), cast.bot())));

    List<String> notes = new ArrayList<>(log.mask().in(order.notes()));
    notes.addAll(runner.unheldLimits(order.limits()));
    order.reach().ifPresent(notes::add);
    notes.addAll(order.sandbox().withheld());
    log.say("Sandbox (%s)".formatted(order.sandbox().summary()));
    notes.forEach(live.log()::say);
    LaunchView launch =
        new LaunchView(log.mask().in(order.launch().command()), log.mask().in(order.prompt()));
    database.run(
        lease.team().organisation(),
        tx -> records.started(tx, id, site, order, runner, notes, launch));

    Ending ending;
    Trouble trouble;
    try (Door door = gateway.open(access, live.meter())) {
      ending =
          watch(runner.start(trust.addTo(spec(id, order, door, hosts)), live.log()), door, live);
      // Before the door closes, which cuts what the bot left open.
      trouble = live.meter().trouble();
    } catch (JobAbandoned e) {
      throw e;
    } catch (RuntimeException e) {
      String detail =
          e instanceof Refusal refusal
              ? refusal.getMessage()
              : "The server failed during this run.";
      end(live, RunView.Status.FAILED, null, detail);
      throw e;
    }
    live.log().finish();
    String budgetReached = live.meter().budgetReached();
    if (budgetReached != null) {
      end(live, RunView.Status.LIMITED, ending.exitCode(), budgetReached);
    } else {
      end(live, statusOf(ending), ending.exitCode(), ending.detail());
    }
    List<String> refused =
        live.meter().hosts().stream()
            .filter(host -> !host.allowed())
            .map(RunView.Host::host)
            .limit(10)
            .toList();
    return new RunOutcome(
        ending, live.log().tail(), refused, budgetReached, trouble, live.meter().answers() > 0);
  }

  private static SandboxSpec spec(UUID id, RunOrder order, Door door, EgressRules hosts) {
    Map<String, String> environment = new HashMap<>(order.sandbox().variables());
    environment.putAll(SandboxNetwork.environment());
    environment.putAll(order.launch().environment());
    return new SandboxSpec(
            id,
            order.launch().command(),
            environment,
            order.mounts(),
            order.toolchain().stream().distinct().map(Path::of).toList(),
            order.standardInput(),
            door.socket(),
            hosts.loopbackPorts(),
            order.limits())
        .reaching(order.sandbox().services());
  }

  /** However this returns, no process of the run is left. */
  private Ending watch(Sandbox sandbox, Door door, Live live) {
    FutureTask<Ending> ending = new FutureTask<>(sandbox::await);
    Thread.ofPlatform().daemon().name("run-" + live.id()).start(ending);
    Runnable cutOff =
        () -> {
          door.cut();
          sandbox.stop();
        };
    Lingering lingering = new Lingering(clock);
    try (LeaseWatch.Watched lease = leases.watch(live.lease(), cutOff)) {
      while (true) {
        // At once too, for news of a cut that came while the sandbox was starting.
        confirm(live, lease);
        try {
          Ending ended = ending.get(WATCH_MILLIS, TimeUnit.MILLISECONDS);
          if (lease.isLost()) {
            throw new JobAbandoned("The job has lost its lease.");
          }
          return ended;
        } catch (TimeoutException stillRunning) {
          if (lingering.isOver(
              live.log().hasResult(), live.log().writes() + live.meter().answers())) {
            return Lingering.ENDING;
          }
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new JobAbandoned("The server is stopping.");
    } catch (ExecutionException e) {
      throw e.getCause() instanceof Refusal refusal ? refusal : new IllegalStateException(e);
    } finally {
      if (!ending.isDone()) {
        cutOff.run();
        sandbox.await();
      }
    }
  }

  private void confirm(Live live, LeaseWatch.Watched lease) {
    boolean held =
        database.insist(
            live.lease().team().organisation(),
            tx -> {
              live.save(tx);
              return live.lease().isHeld(tx);
            });
    if (!held || jobs.isStopping()) {
      throw new JobAbandoned(held ? "The server is stopping." : "The job has lost its lease.");
    }
    lease.confirm();
  }

  private void end(Live live, RunView.Status status, @Nullable Integer exitCode, String detail) {
    Lease lease = live.lease();
    var _ =
        database.insist(
            lease.team().organisation(),
            tx -> {
              LockedLedger locked = ledger.lock(tx, lease.team());
              live.save(tx);
              records.ended(tx, locked, lease.chain(), live.id(), status, exitCode, detail);
              return true;
            });
  }

  private static RunView.Status statusOf(Ending ending) {
    return switch (ending.kind()) {
      case EXITED -> ending.succeeded() ? RunView.Status.SUCCEEDED : RunView.Status.FAILED;
      case STOPPED -> RunView.Status.FAILED;
      case TIME_LIMIT, MEMORY_LIMIT, PROCESS_LIMIT, LOG_LIMIT, RESULT_LIMIT ->
          RunView.Status.LIMITED;
    };
  }
}
