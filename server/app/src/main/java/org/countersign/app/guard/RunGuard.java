package org.countersign.app.guard;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.logging.Logger;
import org.countersign.app.keys.Wrapped;
import org.countersign.app.keys.WrappingKeys;
import org.countersign.app.store.Database;
import org.countersign.app.store.StoreException;
import org.countersign.app.store.Tx;
import org.countersign.core.Json;
import org.countersign.core.Sha256;
import org.countersign.core.guard.CallView;
import org.countersign.core.guard.ConnectorCall;
import org.countersign.core.guard.GuardRule;
import org.countersign.core.guard.GuardRules;
import org.countersign.core.guard.Judgement;
import org.countersign.core.guard.ShownCall;
import org.countersign.core.guard.ToolCall;
import org.countersign.core.mask.SecretMask;
import org.countersign.gateway.Guard;
import org.countersign.gateway.Ruling;

/**
 * One run's guard, in whichever process its gateway is. It meets the servers only in the database.
 */
public final class RunGuard implements Guard {
  static final int MOST_HOLDS = 10;

  /** For each rule, so that no flood of one kind keeps another off the ledger. */
  static final int MOST_DENIALS_KEPT = 20;

  private static final Logger LOG = Logger.getLogger(RunGuard.class.getName());
  private static final Duration POLL = Duration.ofMillis(200);

  /** A server says when a hold has expired. This is how long a gateway waits for one to do so. */
  private static final Duration GRACE = Duration.ofSeconds(15);

  /** {@code goesOn} must keep the run from ending until its transaction has. */
  public record Run(UUID organisation, UUID id, SecretMask mask, Predicate<Tx> goesOn) {}

  private final Database database;
  private final WrappingKeys keys;
  private final Clock clock;
  private final Run run;
  private final GuardTerms terms;
  private final GuardRules rules;
  private final Set<String> deniedByPeople = ConcurrentHashMap.newKeySet();

  public RunGuard(
      Database database,
      WrappingKeys keys,
      Clock clock,
      Run run,
      List<String> deniedCommands,
      GuardTerms terms) {
    this.database = database;
    this.keys = keys;
    this.clock = clock;
    this.run = run;
    this.terms = terms;
    rules = new GuardRules(deniedCommands, terms.plan(), terms.connectors());
  }

  @Override
  public Ruling judge(ToolCall call) {
    Judgement judgement = bounded(rules.judge(call), call);
    if (judgement.answer() == GuardRule.Answer.ALLOW) {
      return Ruling.ALLOWED;
    }
    // No mask is trusted with a text that is known to hold a secret.
    ShownCall shown =
        judgement.rules().contains(GuardRule.SECRET) || isTooLong(call)
            ? ShownCall.toolOf(call, run.mask()::in)
            : ShownCall.of(call, run.mask()::in);
    Question question = database.call(run.organisation(), tx -> ask(tx, judgement, shown));
    return ruling(question, call);
  }

  /** A call that cannot be shown exactly as it would be sent is not asked about. */
  @Override
  public Hearing hear(ConnectorCall call) {
    Judgement found = rules.judge(call);
    if (found.answer() == GuardRule.Answer.ALLOW) {
      return new Hearing(
          Ruling.ALLOWED, () -> database.call(run.organisation(), run.goesOn()::test));
    }
    ToolCall named = call.asToolCall();
    boolean hidden = found.rules().contains(GuardRule.SECRET) || isTooLong(named);
    Optional<ShownCall> exact = hidden ? Optional.empty() : ShownCall.exactly(call, run.mask()::in);
    Judgement judgement =
        bounded(hidden || exact.isPresent() ? found : found.and(GuardRule.SECRET), named);
    ShownCall shown = exact.orElseGet(() -> ShownCall.toolOf(named, run.mask()::in));
    Question question = database.call(run.organisation(), tx -> ask(tx, judgement, shown));
    return new Hearing(ruling(question, named), () -> markSent(question));
  }

  /** On record before it leaves. */
  private boolean markSent(Question question) {
    return database.call(
        run.organisation(),
        tx ->
            run.goesOn().test(tx)
                && tx.update(
                        "update tool_call set sent = true where id = ? and not sent", question.id())
                    == 1);
  }

  private Ruling ruling(Question question, ToolCall call) {
    if (question.expiresAt() == null) {
      return denial(question, new Judgement(question.rules()).reason());
    }
    CompletableFuture<Ruling.Final> outcome = new CompletableFuture<>();
    Instant last = question.expiresAt().plus(GRACE);
    Thread.ofVirtual().name("held-call").start(() -> await(question, call, last, outcome));
    return new Ruling.Held(outcome);
  }

  private Judgement bounded(Judgement judgement, ToolCall call) {
    if (judgement.answer() != GuardRule.Answer.ASK) {
      return judgement;
    }
    if (isTooLong(call)) {
      return judgement.and(GuardRule.TOO_LONG);
    }
    return deniedByPeople.contains(fingerprint(call))
        ? judgement.and(GuardRule.ALREADY_DENIED)
        : judgement;
  }

  private static boolean isTooLong(ToolCall call) {
    return call.arguments().length() > ShownCall.LONGEST;
  }

  private static String fingerprint(ToolCall call) {
    return Sha256.hex(Json.write(call));
  }

  private Question ask(Tx tx, Judgement found, ShownCall shown) {
    if (!run.goesOn().test(tx)) {
      throw new IllegalStateException("The run is over.");
    }
    // A run may ask through several connections and gateways at once.
    tx.lock("calls/" + run.id());
    Judgement judgement =
        found.answer() == GuardRule.Answer.ASK
                && count(tx, "expires_at is not null", "") >= MOST_HOLDS
            ? found.and(GuardRule.TOO_MANY_HOLDS)
            : found;
    boolean holds = judgement.answer() == GuardRule.Answer.ASK;
    Instant now = clock.instant();
    Question.Asked asked =
        Question.of(keys, run.id(), judgement, shown, holds ? terms.deadline(now) : null);
    Question question = asked.question();
    if (holds
        || count(tx, "expires_at is null", question.ruleIds().getFirst()) < MOST_DENIALS_KEPT) {
      tx.update(
          "insert into tool_call (id, run_id, rules, digest, asked_at, expires_at, key_id, wrapped) values (?, ?, ?, ?, ?, ?::timestamptz, ?, ?)",
          question.id(),
          run.id(),
          String.join(" ", question.ruleIds()),
          question.digest(),
          now,
          question.expiresAt(),
          asked.content().keyId(),
          asked.content().bytes());
    }
    return question;
  }

  private int count(Tx tx, String condition, String firstRule) {
    return tx.one(
        "select count(id) from tool_call where run_id = ? and starts_with(rules, ?) and "
            + condition,
        row -> row.getInt(1),
        run.id(),
        firstRule);
  }

  private void await(
      Question question, ToolCall call, Instant last, CompletableFuture<Ruling.Final> outcome) {
    try {
      while (!outcome.isDone() && clock.instant().isBefore(last)) {
        LockSupport.parkNanos(POLL.toNanos());
        answer(question, call).ifPresent(outcome::complete);
      }
    } catch (RuntimeException e) {
      LOG.warning("A held call is denied, since its answer cannot be read: " + e.getMessage());
      outcome.completeExceptionally(e);
    }
    outcome.complete(silence(question));
    try {
      database.run(
          run.organisation(),
          tx -> tx.update("update tool_call set abandoned = true where id = ?", question.id()));
    } catch (StoreException e) {
      LOG.fine("The held call is left to expire: " + e);
    }
  }

  /** Empty while it waits, and while the database is away. */
  private Optional<Ruling.Final> answer(Question question, ToolCall call) {
    try {
      return database.call(
          run.organisation(),
          tx ->
              tx.first(
                  "select state, leave_key_id, leave_seal from tool_call where id = ? and state <> 'WAITING'",
                  row ->
                      switch (CallView.State.valueOf(row.getString(1))) {
                        case ALLOWED -> {
                          question.requireLeave(
                              keys, new Wrapped(row.getString(2), row.getBytes(3)));
                          yield Ruling.ALLOWED;
                        }
                        case DENIED -> {
                          deniedByPeople.add(fingerprint(call));
                          yield denial(question, "A person was asked, and denied it.");
                        }
                        default -> silence(question);
                      },
                  question.id()));
    } catch (StoreException e) {
      return Optional.empty();
    }
  }

  private static Ruling.Final silence(Question question) {
    return denial(question, "A person was asked, and did not allow it in time.");
  }

  private static Ruling.Final denial(Question question, String reason) {
    return new Ruling.Denied(question.ruleIds().getFirst(), reason);
  }
}
