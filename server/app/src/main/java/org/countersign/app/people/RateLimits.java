package org.countersign.app.people;

import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.countersign.app.Service;
import org.countersign.core.Refusal;
import org.countersign.core.serving.ServerSettings;

/** Keeps one person, or one address that has not signed in, from taking the whole server. */
@Service
public final class RateLimits {
  private static final int SIGN_INS_A_MINUTE = 600;
  private static final int ENVELOPES_A_MINUTE = 600;
  private static final int DELIVERIES_A_MINUTE = 600;
  private static final int MOST_REMEMBERED = 50_000;
  private static final Duration BURST = Duration.ofMinutes(1);

  /** For each, when all that it has asked for will be paid off. */
  private final Map<Object, Instant> debts = new HashMap<>();

  private final Clock clock;
  private final int perPerson;

  @Inject
  RateLimits(Clock clock, ServerSettings settings) {
    this.clock = clock;
    this.perPerson = settings.requestsPerMinute();
  }

  /** All of a person's tokens and pages count together. */
  public void admit(Caller caller) {
    take(
        caller.person(),
        perPerson,
        "A person may make %,d requests a minute, and you have made more.");
  }

  public void admitSignIn(String address) {
    take(
        address,
        SIGN_INS_A_MINUTE,
        "An address may try to sign in %,d times a minute, and yours has tried more.");
  }

  public void admitEnvelope(String address) {
    take(
        "inbox/" + address,
        ENVELOPES_A_MINUTE,
        "An address may send %,d envelopes a minute, and yours has sent more.");
  }

  public void admitDelivery(String address) {
    take(
        "hook/" + address,
        DELIVERIES_A_MINUTE,
        "An address may call webhooks %,d times a minute, and yours has called more.");
  }

  private synchronized void take(Object who, int perMinute, String reason) {
    Instant now = clock.instant();
    Instant owed = debts.getOrDefault(who, now);
    Instant next = (owed.isAfter(now) ? owed : now).plus(BURST.dividedBy(perMinute));
    if (next.isAfter(now.plus(BURST))) {
      throw new Refusal(
          Refusal.Kind.TOO_MANY,
          "rate-limited",
          String.format(Locale.ROOT, reason, perMinute),
          "Wait a second, and ask less often.");
    }
    if (debts.size() >= MOST_REMEMBERED) {
      debts.keySet().removeIf(String.class::isInstance);
      debts.values().removeIf(now::isAfter);
    }
    debts.put(who, next);
  }
}
