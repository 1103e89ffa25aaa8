package org.countersign.app.budget;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.countersign.app.monitoring.Happenings;
import org.countersign.app.monitoring.Metric;
import org.countersign.app.monitoring.Work;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.budget.Account;
import org.countersign.core.budget.Fit;
import org.countersign.core.budget.Spend;
import org.countersign.core.budget.Tariff;
import org.countersign.core.team.BotSpec;
import org.countersign.core.team.Budget;
import org.countersign.core.team.Price;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.text.Printable;
import org.countersign.gateway.Admission;
import org.countersign.gateway.ModelCall;
import org.countersign.gateway.Usage;
import org.jspecify.annotations.Nullable;

/** Admits one run's model calls. Each has its worst case reserved before it goes out. */
public final class Purse {
  private static final int MOST_REPEATS = 25;
  private static final Duration PAUSE = Duration.ofMillis(100);

  /** A harness sends its call again after five minutes. */
  private static final int MOST_PAUSES = 2400;

  private final Database database;
  private final Clock clock;
  private final Run run;
  private final TeamSpec policy;
  private final BotSpec bot;
  private final Book.Payer payer;
  private final Map<String, Price> prices;

  private long tokens;
  private String lastAnswered = "";
  private int repeats;
  private volatile @Nullable String refusal;

  /**
   * The run that pays.
   *
   * @param goesOn if it is true, the run does not end before the transaction does
   */
  public record Run(TeamId team, UUID owner, UUID id, Predicate<Tx> goesOn) {}

  public Purse(Database database, Clock clock, Run run, TeamSpec policy, BotSpec bot) {
    this.database = database;
    this.clock = clock;
    this.run = run;
    this.policy = policy;
    this.bot = bot;
    this.payer = new Book.Payer(run.owner(), run.id(), bot.name());
    this.prices = bot.provider() == null ? Map.of() : policy.provider(bot.provider()).prices();
  }

  /**
   * A call that only the reservations of others keep out waits until they are settled.
   *
   * @param shownModel the call's model as it may be stored and shown
   */
  public Admission admit(ModelCall call, String shownModel) {
    String reason = objection(call);
    if (reason != null) {
      return refuse(reason);
    }
    for (int pauses = 0; ; pauses++) {
      boolean mayWait = pauses < MOST_PAUSES && !Thread.currentThread().isInterrupted();
      Optional<Admission> admission =
          database.call(run.team().organisation(), tx -> attempt(tx, call, shownModel, mayWait));
      if (admission.isPresent()) {
        return admission.get();
      }
      LockSupport.parkNanos(PAUSE.toNanos());
    }
  }

  /** Of the calls that are settled. */
  public synchronized long tokens() {
    return tokens;
  }

  /** Why a call was refused, if one was. The run then counts as limited. */
  public @Nullable String refusal() {
    return refusal;
  }

  private synchronized @Nullable String objection(ModelCall call) {
    if (repeats >= MOST_REPEATS && call.digest().equals(lastAnswered)) {
      return "The bot %s is in a loop: it has made the same model call %d times in a row. Read its log, then retry."
          .formatted(bot.name(), repeats);
    }
    return bot.ended(clock.instant()).map(Refusal::getMessage).orElse(null);
  }

  private Optional<Admission> attempt(Tx tx, ModelCall call, String shownModel, boolean mayWait) {
    // This orders the call with the run's end, which must find every reservation.
    if (!run.goesOn().test(tx)) {
      return Optional.of(new Admission.Refused("The run has been stopped."));
    }
    Book book = new Book(tx, run.team());
    book.lock();
    Budget organisations = OrganisationBudgets.read(tx);
    if ((organisations.capsCost() || bot.capsCost(policy.budget()))
        && !prices.containsKey(call.model())) {
      return Optional.of(
          refuse(
              "A budget caps cost, and the model %s has no price. Add one to the team file, apply that, and retry."
                  .formatted(Printable.quoted(shownModel))));
    }
    Tariff tariff = Tariff.of(prices, call.model());
    List<Account> accounts =
        book.accounts(organisations, policy.budget(), List.of(bot), payer, clock.instant());
    long asked = Objects.requireNonNullElse(call.outputCap(), Fit.DEFAULT_CAP);
    return switch (Fit.of(
        accounts, asked, cap -> tariff.worst(call.input(), cap * call.answers()))) {
      case Fit.Over over when over.mayFitLater() && mayWait -> Optional.empty();
      case Fit.Over(var account, var least, _) ->
          Optional.of(
              refuse(
                  "The budget %s is reached: %s spent, and the next call could take %s. Have it raised, and retry."
                      .formatted(
                          account.label(),
                          account.standing(),
                          account.cap().cost() == null
                              ? least.tokens() + " tokens"
                              : least.cost().toPlainString())));
      case Fit.Fits(var cap, var reservation) -> {
        Instant start = clock.instant();
        UUID id = book.reserve(payer, shownModel, reservation, start);
        yield Optional.of(
            new Admission.Reserved(
                accounts.isEmpty() ? null : cap,
                (usage, reported) -> settle(id, start, call, tariff, usage, reported)));
      }
    };
  }

  private void settle(
      UUID id, Instant start, ModelCall call, Tariff tariff, Usage usage, boolean reported) {
    Spend charge =
        reported
            ? tariff.exact(usage.input(), usage.output(), usage.cacheRead(), usage.cacheWrite())
            : tariff.worst(usage.total() - usage.output(), usage.output());
    Happenings.modelCalled(
        Work.ofRun(run.team(), run.owner(), run.id()), start, clock.instant(), charge.tokens());
    synchronized (this) {
      tokens += charge.tokens();
      // A harness rightly repeats a call that failed.
      if (reported && usage.total() > 0) {
        repeats = call.digest().equals(lastAnswered) ? repeats + 1 : 1;
        lastAnswered = call.digest();
      }
    }
    database.run(
        run.team().organisation(), tx -> new Book(tx, run.team()).settle(id, charge, reported));
  }

  private Admission refuse(String reason) {
    refusal = reason;
    Metric.COUNTERSIGN_MODEL_CALLS_TOTAL.count(Metric.CallResult.REFUSED);
    return new Admission.Refused(reason);
  }
}
