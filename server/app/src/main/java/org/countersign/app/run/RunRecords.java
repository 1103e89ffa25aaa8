package org.countersign.app.run;

import jakarta.inject.Inject;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.budget.Book;
import org.countersign.app.gateway.Tickets;
import org.countersign.app.guard.CallRecords;
import org.countersign.app.jobs.Lease;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.LockedLedger;
import org.countersign.app.monitoring.Happenings;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Secrets;
import org.countersign.core.Json;
import org.countersign.core.authority.Authority;
import org.countersign.core.budget.Spend;
import org.countersign.core.connector.GivenConnector;
import org.countersign.core.harness.Harnesses;
import org.countersign.core.task.LaunchView;
import org.countersign.core.task.RunView;
import org.countersign.core.team.Casting.Cast;
import org.jspecify.annotations.Nullable;

/** A run's row and its two ledger entries, which change together. */
@Service
public final class RunRecords {
  private final Ledger ledger;
  private final Secrets secrets;
  private final CallRecords calls;
  private final Clock clock;

  @Inject
  RunRecords(Ledger ledger, Secrets secrets, CallRecords calls, Clock clock) {
    this.calls = calls;
    this.secrets = secrets;
    this.ledger = ledger;
    this.clock = clock;
  }

  /**
   * How a run ended.
   *
   * @param image the digest of the one that it ran in
   */
  record End(
      RunView.Status status, @Nullable Integer exitCode, String detail, @Nullable String image) {
    static final End LOST =
        new End(RunView.Status.LOST, null, "The server stopped or failed during this run.", null);
  }

  /** The sandbox starts only after this has committed. {@code place} names runner and image. */
  void started(
      Tx tx,
      UUID run,
      Venue site,
      RunOrder order,
      Map<String, String> place,
      List<String> notes,
      LaunchView launch) {
    Lease lease = site.lease();
    LockedLedger locked = ledger.lock(tx, lease.team());
    lease.require(tx);
    Cast cast = order.cast();
    tx.em()
        .persist(
            new RunRow(run, site, order.kind(), cast, notes, clock.instant()).in(order.sandbox()));
    tx.em().flush();
    Providers.of(site.policy(), cast)
        .ifPresent(provider ->
            tx.update("update run set provider = ? where id = ?", provider.authority(), run));
    Map<String, Object> data = new HashMap<>(order.facts());
    data.put("data_class", site.errand().data().word());
    if (!site.errand().access().isEmpty()) {
      data.put("access", List.copyOf(site.errand().access().keySet()));
    }
    data.put("run", run.toString());
    data.put("kind", order.kind().word());
    if (!site.commit().equals(Venue.NO_COMMIT)) {
      data.put("commit", site.commit().hex());
    }
    data.putAll(place);
    data.put("profile", order.sandbox().profile().word());
    if (!order.sandbox().connectors().isEmpty()) {
      data.put(
          "connectors", order.sandbox().connectors().stream().map(GivenConnector::spelt).toList());
    }
    if (cast != null) {
      data.put("bot", cast.bot().name());
      data.put("harness", cast.bot().harness().word());
      Harnesses.version(cast.bot()).ifPresent(version -> data.put("harness_version", version));
      Providers.of(site.policy(), cast)
          .ifPresent(provider -> data.put("provider", provider.baseUrl().toString()));
      data.put("tier", cast.tier().word());
      if (cast.effort() != null) {
        data.put("effort", cast.effort().word());
      }
      if (cast.model() != null) {
        data.put("model", cast.model());
      }
    }
    Map<String, String> texts =
        new HashMap<>(
            Map.of(
                "notes",
                String.join("\n", notes),
                "sandbox",
                Json.write(order.sandbox()),
                "launch",
                Launches.keep(tx, lease.owner(), run, launch)));
    order
        .facts()
        .forEach((name, fact) -> {
          if (fact instanceof RunOrder.Salted(var text)) {
            data.remove(name);
            texts.put(name, text);
          }
        });
    locked.append(lease.chain(), "run-started", Authority.SERVER, data, texts);
  }

  /** Does nothing if the run was already given up. */
  void ended(Tx tx, LockedLedger locked, String chain, UUID run, End end) {
    RunRow row = tx.em().find(RunRow.class, run);
    if (row.view().status() != RunView.Status.RUNNING) {
      return;
    }
    Tickets.withdraw(tx, run)
        .map(last -> last.masked(secrets.mask(tx, new TeamId(tx.organisation(), row.team()))))
        .ifPresent(last -> row.meter(last.hosts(), last.tokens()));
    calls.close(tx, locked, chain, run);
    RunView before = row.view();
    row.end(end.status(), end.exitCode(), end.detail(), clock.instant());
    Spend spend = Book.close(tx, run);
    row.meter(before.hosts(), spend.tokens());
    TeamId team = new TeamId(tx.organisation(), row.team());
    tx.afterCommit(() -> Happenings.runEnded(team, row.owner(), chain, row.view()));
    List<String> hosts =
        before.hosts().stream()
            .map(host -> (host.allowed() ? "allowed " : "refused ") + host.host())
            .toList();
    Map<String, Object> data =
        new HashMap<>(
            Map.of(
                "run",
                run.toString(),
                "status",
                end.status().word(),
                "tokens",
                spend.tokens(),
                "cost",
                spend.cost().toPlainString(),
                "hosts_reached",
                before.hosts().stream()
                    .filter(RunView.Host::allowed)
                    .map(RunView.Host::host)
                    .toList(),
                "hosts_refused",
                before.hosts().stream().filter(host -> !host.allowed()).count()));
    if (end.image() != null) {
      data.put("image", end.image());
    }
    locked.append(
        chain,
        "run-ended",
        Authority.SERVER,
        data,
        Map.of("detail", end.detail(), "hosts", String.join("\n", hosts)));
  }

  /** Gives up the owner's unfinished runs. A sandbox stops once its job finds the lease gone. */
  public void giveUp(Tx tx, LockedLedger locked, String chain, UUID owner, RunView.Status status) {
    String detail =
        switch (status) {
          case LOST -> End.LOST.detail();
          case HALTED -> "A halt stopped it.";
          default -> "A person cancelled the task.";
        };
    tx.list(
            "select id from run where owner_id = ? and status = 'RUNNING' order by started_at",
            row -> row.getObject(1, UUID.class),
            owner)
        .forEach(run -> ended(tx, locked, chain, run, new End(status, null, detail, null)));
  }

  /**
   * For a job that takes its owner over. Returns whether there is a run in a pod, which the job may
   * still adopt. Any other is lost.
   */
  public boolean inherit(Tx tx, LockedLedger locked, String chain, UUID owner) {
    boolean adoptable = Tickets.anyOf(tx, owner) && Lease.isTaken(tx, owner);
    if (!adoptable) {
      giveUp(tx, locked, chain, owner, RunView.Status.LOST);
    }
    return adoptable;
  }

  public static List<RunView> of(Tx tx, UUID owner) {
    return tx
        .em()
        .createQuery("from RunRow where ownerId = :owner order by startedAt", RunRow.class)
        .setParameter("owner", owner)
        .getResultList()
        .stream()
        .map(RunRow::view)
        .toList();
  }

  /** The providers that have served a task's work, by host and port. */
  public static Set<String> workedAt(Tx tx, UUID task) {
    return Set.copyOf(
        tx.list(
            "select provider from run where owner_id = ? and kind = 'WORKER' and provider is not null and (tokens > 0 or status = 'SUCCEEDED')",
            row -> row.getString(1),
            task));
  }
}
