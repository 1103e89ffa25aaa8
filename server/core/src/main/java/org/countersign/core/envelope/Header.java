package org.countersign.core.envelope;

import static org.countersign.core.envelope.EnvelopeFault.BAD_LIFETIME;
import static org.countersign.core.envelope.EnvelopeFault.EXPIRED;
import static org.countersign.core.envelope.EnvelopeFault.FUTURE_DATE;

import java.time.Duration;
import java.time.Instant;
import java.util.regex.Pattern;
import org.countersign.core.team.DataClass;
import org.jspecify.annotations.Nullable;

/** All of an {@link Envelope} but its body. It is never encrypted. */
public record Header(
    Dialect dialect,
    String id,
    Kind kind,
    String from,
    String to,
    long seq,
    Instant at,
    Instant exp,
    DataClass dataClass,
    @Nullable String answers) {
  static final Pattern ID = Pattern.compile("[0-9a-f]{32}");
  static final Pattern NAME = Pattern.compile("[a-z][a-z0-9-]{1,30}");
  private static final Duration SKEW = Duration.ofMinutes(5);
  private static final Duration SHORTEST_LIFETIME = Duration.ofMinutes(5);

  Envelope with(Body body) {
    return new Envelope(dialect, id, from, to, seq, at, exp, dataClass, answers, body);
  }

  void check(Instant now) {
    if (seq < 1) {
      throw Members.misshapen("seq");
    }
    requireCurrent(now);
  }

  /** Refuses an envelope that is not valid at this time. */
  public void requireCurrent(Instant now) {
    if (at.minus(SKEW).isAfter(now)) {
      throw FUTURE_DATE.refusal("The envelope is dated %s, which is yet to come.".formatted(at));
    }
    Duration lifetime = Duration.between(at, exp);
    if (lifetime.compareTo(SHORTEST_LIFETIME) < 0
        || lifetime.compareTo(dialect.longestLifetime()) > 0) {
      throw BAD_LIFETIME.refusal(
          "An envelope must be valid for between 5 minutes and %d days."
              .formatted(dialect.longestLifetime().toDays()));
    }
    if (now.isAfter(exp)) {
      throw EXPIRED.refusal("The envelope expired at %s.".formatted(exp));
    }
  }
}
