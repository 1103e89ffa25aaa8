package org.countersign.app.run;

import jakarta.inject.Inject;
import jakarta.persistence.PersistenceException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import org.countersign.app.Service;
import org.countersign.app.gateway.Reading;
import org.countersign.app.gateway.Ticket;
import org.countersign.app.gateway.Tickets;
import org.countersign.app.jobs.JobAbandoned;
import org.countersign.app.jobs.Lease;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.LockedLedger;
import org.countersign.app.monitoring.Work;
import org.countersign.app.permit.Permitted;
import org.countersign.app.store.Database;
import org.countersign.app.store.StoreException;
import org.countersign.app.store.TeamId;
import org.countersign.app.team.Secrets;
import org.countersign.core.Refusal;
import org.countersign.core.egress.Permits;
import org.countersign.core.mask.SecretMask;
import org.countersign.core.outage.Trouble;
import org.countersign.core.sandbox.Ending;
import org.countersign.core.sandbox.Placement;
import org.countersign.core.sandbox.Runner;
import org.countersign.core.sandbox.Sandbox;
import org.countersign.core.sandbox.SandboxNetwork;
import org.countersign.core.sandbox.SandboxSpec;
import org.countersign.core.serving.RunnerSettings;
import org.countersign.core.task.LaunchView;
import org.countersign.core.task.RunView;
import org.countersign.core.team.Casting.Cast;
import org.countersign.core.text.Printable;
import org.countersign.gateway.SandboxTrust;
import org.jspecify.annotations.Nullable;

/** Sees one run through: on record before it starts, and alive only while its lease is held. */
@Service
final class Supervisor {
  private final Database database;
  private final Ledger ledger;
  private final RunRecords records;
  private final Runner runner;
  private final RunnerSettings settings;
  private final WaysOut waysOut;
  private final Tickets tickets;
  private final SandboxTrust trust;
  private final Secrets secrets;
  private final RunWatch.Watches watches;
  private final Permitted permitted;

  @Inject
  Supervisor(
      Database database,
      Ledger ledger,
      RunRecords records,
      Runner runner,
      RunnerSettings settings,
      WaysOut waysOut,
      Tickets tickets,
      SandboxTrust trust,
      Secrets secrets,
      RunWatch.Watches watches,
      Permitted permitted) {
    this.database = database;
    this.ledger = ledger;
    this.records = records;
    this.runner = runner;
    this.settings = settings;
    this.waysOut = waysOut;
    this.tickets = tickets;
    this.trust = trust;
    this.secrets = secrets;
    this.watches = watches;
    this.permitted = permitted;
  }

  RunOutcome run(Venue site, RunOrder order) {
    Lease lease = site.lease();
    Permits permits = permitted.of(lease.team().organisation());
    permits.require(toolchain(order));
    String image = runner.usesImages() ? settings.imageFor(placement(site, order)) : runner.image();
    Ticket ticket = waysOut.ticket(site, order, image, permits);
    SecretMask mask = secrets.mask(lease.team());
    return adopt(site, order, ticket, mask)
        .orElseGet(() -> start(site, order, ticket, image, mask));
  }

  /** Takes up the run that an earlier job started for the same order, if its pod is still there. */
  private Optional<RunOutcome> adopt(Venue site, RunOrder order, Ticket ticket, SecretMask mask) {
    Lease lease = site.lease();
    UUID organisation = lease.team().organisation();
    if (!waysOut.outlastJobs()
        || !database.call(organisation, tx -> Tickets.anyOf(tx, lease.owner()))) {
      return Optional.empty();
    }
    Tickets.Left left =
        database.call(organisation, tx -> tickets.takeOver(tx, lease, ticket.order())).orElse(null);
    if (left == null && order.kind() == RunView.Kind.SETUP) {
      // This server lacks the snapshot that the other had. The run to adopt comes next.
      return Optional.empty();
    }
    Optional<RunOutcome> outcome = Optional.empty();
    if (left != null) {
      RunLog log = new RunLog(order.transcript(), mask);
      log.alreadyHas(left.writes());
      WayOut way = new WayOut.ByTicket(lease, left.run(), log, database);
      SandboxSpec spec = spec(site, order, left.run(), way, ticket);
      outcome =
          see(
              lease,
              left.run(),
              log,
              () -> way,
              _ -> {
                Optional<Sandbox> adopted = runner.adopt(spec, log);
                adopted.ifPresent(_ -> log.say("Another server has adopted the run."));
                return adopted;
              });
    }
    // The owner's other runs may be branches of the same step. The job gives up what is left over.
    if (outcome.isEmpty() && site.isShared()) {
      if (left != null) {
        var _ = end(lease, left.run(), null, _ -> RunRecords.End.LOST);
      }
    } else if (outcome.isEmpty()) {
      database.run(
          organisation,
          tx -> {
            LockedLedger locked = ledger.lock(tx, lease.team());
            lease.require(tx);
            records.giveUp(tx, locked, lease.chain(), lease.owner(), RunView.Status.LOST);
          });
    }
    return outcome;
  }

  private RunOutcome start(
      Venue site, RunOrder order, Ticket ticket, String image, SecretMask mask) {
    Lease lease = site.lease();
    UUID id = ticket.run();
    RunLog log = new RunLog(order.transcript(), mask);
    List<String> notes = new ArrayList<>(mask.in(order.notes()));
    notes.addAll(runner.unheldLimits(order.limits()));
    order.reach().ifPresent(notes::add);
    notes.addAll(order.sandbox().withheld());
    log.say("Sandbox (%s)".formatted(order.sandbox().summary()));
    notes.forEach(log::say);
    LaunchView launch = new LaunchView(mask.in(order.launch().command()), mask.in(order.prompt()));
    database.run(
        lease.team().organisation(),
        tx -> {
          records.started(
              tx, id, site, order, Map.of("runner", runner.name(), "image", image), notes, launch);
          waysOut.announce(tx, ticket);
        });
    return see(
            lease,
            id,
            log,
            () -> waysOut.open(lease, ticket, log),
            way -> Optional.of(runner.start(spec(site, order, id, way, ticket), log)))
        .orElseThrow(() -> new JobAbandoned("The job has lost its lease."));
  }

  private Optional<RunOutcome> see(
      Lease lease,
      UUID run,
      RunLog log,
      Supplier<WayOut> wayOut,
      Function<WayOut, Optional<Sandbox>> sandbox) {
    return Work.ofRun(lease.team(), lease.owner(), run)
        .call(() -> seeThrough(lease, run, log, wayOut, sandbox));
  }

  private Optional<RunOutcome> seeThrough(
      Lease lease,
      UUID run,
      RunLog log,
      Supplier<WayOut> wayOut,
      Function<WayOut, Optional<Sandbox>> sandbox) {
    RunWatch watch = null;
    try {
      Optional<Ending> ending;
      Trouble trouble;
      try (WayOut way = wayOut.get()) {
        watch = watches.of(lease, run, log, way);
        ending = watch.see(() -> sandbox.apply(way));
        // Before the door closes, which cuts what the bot left open.
        trouble = database.insist(lease.team().organisation(), watch::save).trouble();
      } catch (RuntimeException e) {
        if (!isLeftToTheNextJob(e)) {
          String detail =
              e instanceof Refusal refusal
                  ? refusal.getMessage()
                  : "The server failed during this run.";
          var _ =
              end(
                  lease,
                  run,
                  watch,
                  _ ->
                      new RunRecords.End(
                          RunView.Status.FAILED, null, Printable.storable(detail), null));
        }
        throw e;
      }
      return ending.isEmpty()
          ? Optional.empty()
          : Optional.of(record(lease, run, log, watch, ending.get(), trouble));
    } finally {
      if (watch != null) {
        watch.letGo();
      }
    }
  }

  /** A pod outlasts an outage of the database, and the job is run again. */
  private boolean isLeftToTheNextJob(RuntimeException failure) {
    return failure instanceof JobAbandoned
        || (waysOut.outlastJobs()
            && (failure instanceof StoreException || failure instanceof PersistenceException));
  }

  private RunOutcome record(
      Lease lease, UUID run, RunLog log, RunWatch watch, Ending ending, @Nullable Trouble trouble) {
    log.finish();
    String digest = watch.imageDigest().orElse(null);
    Reading last =
        end(
            lease,
            run,
            watch,
            reading ->
                reading.budgetReached() == null
                    ? new RunRecords.End(
                        statusOf(ending), ending.exitCode(), ending.detail(), digest)
                    : new RunRecords.End(
                        RunView.Status.LIMITED,
                        ending.exitCode(),
                        reading.budgetReached(),
                        digest));
    List<String> refused =
        last.hosts().stream()
            .filter(host -> !host.allowed())
            .map(RunView.Host::host)
            .limit(10)
            .toList();
    return new RunOutcome(
        ending, log.tail(), refused, last.budgetReached(), trouble, last.answers() > 0);
  }

  private SandboxSpec spec(Venue site, RunOrder order, UUID id, WayOut way, Ticket ticket) {
    Map<String, String> environment = new HashMap<>(order.sandbox().variables());
    environment.putAll(SandboxNetwork.environment());
    environment.putAll(order.launch().environment());
    return trust.addTo(
        new SandboxSpec(
                id,
                order.launch().command(),
                environment,
                order.mounts(),
                toolchain(order).stream().distinct().map(Path::of).toList(),
                order.standardInput(),
                way.socket(),
                ticket.access(0).hosts().loopbackPorts(),
                order.limits())
            .reaching(order.sandbox().services())
            .placed(placement(site, order)));
  }

  private List<String> toolchain(RunOrder order) {
    return runner.usesImages() ? List.of() : order.toolchain();
  }

  private static Placement placement(Venue site, RunOrder order) {
    TeamId team = site.lease().team();
    Cast cast = order.cast();
    return new Placement(
        team.organisation(), team.team(), site.imageOf(cast == null ? null : cast.bot()));
  }

  /** There is no watch if the way out could not be opened. */
  private Reading end(
      Lease lease, UUID run, @Nullable RunWatch watch, Function<Reading, RunRecords.End> how) {
    return database.insist(
        lease.team().organisation(),
        tx -> {
          LockedLedger locked = ledger.lock(tx, lease.team());
          Reading reading = watch == null ? Reading.NONE : watch.save(tx);
          records.ended(tx, locked, lease.chain(), run, how.apply(reading));
          return reading;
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
