package org.countersign.app.run;

import java.math.BigDecimal;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.countersign.app.jobs.Lease;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.core.task.RunView;
import org.countersign.core.team.Budget;
import org.countersign.core.team.Cap;
import org.countersign.core.team.Price;
import org.countersign.core.text.Printable;
import org.countersign.gateway.RunEvents;
import org.countersign.gateway.Usage;
import org.jspecify.annotations.Nullable;

/**
 * Hears from the gateway what one run asks for and uses. A budget is checked before each model call
 * against what is booked, so the calls under way can pass it.
 */
final class Meter implements RunEvents {
  private static final int MOST_HOSTS = 200;

  private final Map<String, RunView.Host> hosts = new LinkedHashMap<>();
  private final Database database;
  private final Clock clock;
  private final Lease lease;
  private final UUID run;
  private final Budget budget;
  private final Map<String, Price> prices;
  private long tokens;
  private volatile @Nullable String budgetReached;

  Meter(Database database, Clock clock, Site site, UUID run, Map<String, Price> prices) {
    this.database = database;
    this.clock = clock;
    this.lease = site.lease();
    this.run = run;
    this.budget = site.policy().budget();
    this.prices = prices;
  }

  @Override
  public synchronized void decided(String hostAndPort, boolean allowed, String reason) {
    boolean room = hosts.size() < MOST_HOSTS || hosts.containsKey(allowed + hostAndPort);
    String host = room ? Printable.clip(Printable.line(hostAndPort), 300) : "(further hosts)";
    hosts.merge(
        allowed + host,
        new RunView.Host(host, allowed, Printable.clip(Printable.line(reason), 1000), 1),
        (old, _) -> new RunView.Host(host, allowed, old.reason(), old.requests() + 1));
  }

  @Override
  public Optional<String> refuseModelCall() {
    return database.call(
        lease.team().organisation(),
        tx -> {
          if (!lease.isHeld(tx)) {
            return Optional.of("The run has been stopped.");
          }
          Optional<String> reached =
              reached(
                      tx,
                      "per_run",
                      budget.perRun(),
                      "owner_id = ? and run_id = ?",
                      lease.owner(),
                      run)
                  .or(() ->
                      reached(tx, "per_task", budget.perTask(), "owner_id = ?", lease.owner()))
                  .or(() ->
                      reached(
                          tx,
                          "per_day",
                          budget.perDay(),
                          "team_id = ? and made_at >= ?",
                          lease.team().team(),
                          clock.instant().truncatedTo(ChronoUnit.DAYS)));
          reached.ifPresent(reason -> budgetReached = reason);
          return reached;
        });
  }

  private static Optional<String> reached(
      Tx tx, String name, @Nullable Cap cap, String where, Object... parameters) {
    if (cap == null) {
      return Optional.empty();
    }
    return tx.one(
            "select coalesce(sum(tokens), 0), coalesce(sum(cost), 0) from model_call where "
                + where,
            row -> reached(cap, row.getLong(1), row.getBigDecimal(2)),
            parameters)
        .map(spent ->
            "The budget %s is reached: %s. Raise it in the team file, apply that, and retry."
                .formatted(name, spent));
  }

  private static Optional<String> reached(Cap cap, long tokens, BigDecimal cost) {
    if (cap.tokens() != null && tokens >= cap.tokens()) {
      return Optional.of("%d of %d tokens are spent".formatted(tokens, cap.tokens()));
    }
    if (cap.cost() != null && cost.compareTo(cap.cost()) >= 0) {
      return Optional.of(
          "%s of %s is spent"
              .formatted(cost.stripTrailingZeros().toPlainString(), cap.cost().toPlainString()));
    }
    return Optional.empty();
  }

  @Override
  public void used(String model, Usage usage) {
    long total = usage.input() + usage.output() + usage.cacheRead() + usage.cacheWrite();
    synchronized (this) {
      tokens += total;
    }
    database.run(
        lease.team().organisation(),
        tx ->
            tx.update(
                """
                insert into model_call (team_id, owner_id, run_id, model, tokens, cost, made_at)
                values (?, ?, ?, ?, ?, ?, ?)
                """,
                lease.team().team(),
                lease.owner(),
                run,
                Printable.clip(Printable.storable(model), 200),
                total,
                cost(model, usage),
                clock.instant()));
  }

  /** A model without a price is booked at the provider's dearest, so it cannot slip a budget. */
  private BigDecimal cost(String model, Usage usage) {
    Price price = prices.get(model);
    return (price == null ? prices.values() : List.of(price))
        .stream().map(each -> cost(each, usage)).max(BigDecimal::compareTo).orElse(BigDecimal.ZERO);
  }

  private static BigDecimal cost(Price price, Usage usage) {
    BigDecimal cacheRead = Objects.requireNonNullElse(price.cacheRead(), price.input());
    BigDecimal cacheWrite = Objects.requireNonNullElse(price.cacheWrite(), price.input());
    return price
        .input()
        .multiply(BigDecimal.valueOf(usage.input()))
        .add(price.output().multiply(BigDecimal.valueOf(usage.output())))
        .add(cacheRead.multiply(BigDecimal.valueOf(usage.cacheRead())))
        .add(cacheWrite.multiply(BigDecimal.valueOf(usage.cacheWrite())))
        .movePointLeft(6);
  }

  synchronized List<RunView.Host> hosts() {
    return List.copyOf(hosts.values());
  }

  synchronized long tokens() {
    return tokens;
  }

  @Nullable String budgetReached() {
    return budgetReached;
  }
}
