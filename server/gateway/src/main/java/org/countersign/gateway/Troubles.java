package org.countersign.gateway;

import io.netty.handler.codec.http.HttpResponse;
import java.time.Duration;
import java.util.Set;
import org.countersign.core.egress.Target;
import org.countersign.core.outage.Trouble;
import org.jspecify.annotations.Nullable;

/** Tells the failures of a provider that may pass from those that will not. */
final class Troubles {
  private static final Set<String> RATE_LIMITS =
      Set.of("rate_limit_error", "rate_limit_exceeded", "insufficient_quota");
  private static final Set<String> FAULTS =
      Set.of(
          "overloaded_error",
          "api_error",
          "timeout_error",
          "server_error",
          "server_is_overloaded",
          "slow_down");

  private Troubles() {}

  static @Nullable Trouble ofHead(HttpResponse head, Target provider) {
    int status = head.status().code();
    String after = head.headers().get("retry-after", "").strip();
    Duration wait =
        after.matches("[0-9]{1,9}") ? Duration.ofSeconds(Long.parseLong(after)) : Duration.ZERO;
    if (status == 429) {
      return new Trouble(
          Trouble.Cause.RATE_LIMIT,
          wait,
          "The provider at %s answered 429, a rate limit.".formatted(provider));
    }
    return status == 408 || (status >= 500 && status != 501)
        ? new Trouble(
            Trouble.Cause.UNAVAILABLE,
            wait,
            "The provider at %s answered %d.".formatted(provider, status))
        : null;
  }

  /** For the type or code of an error that came inside a stream. */
  static @Nullable Trouble ofEvent(String error, Target provider) {
    if (!RATE_LIMITS.contains(error) && !FAULTS.contains(error)) {
      return null;
    }
    return new Trouble(
        RATE_LIMITS.contains(error) ? Trouble.Cause.RATE_LIMIT : Trouble.Cause.UNAVAILABLE,
        Duration.ZERO,
        "The provider at %s ended its answer with %s.".formatted(provider, error));
  }
}
