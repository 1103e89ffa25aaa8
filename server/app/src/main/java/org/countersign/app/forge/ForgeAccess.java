package org.countersign.app.forge;

import java.time.Clock;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.countersign.core.egress.Target;
import org.countersign.core.team.ForgeSpec;
import org.countersign.gateway.Uplink;

/**
 * What a client needs to reach its forge.
 *
 * @param token the value of the secret that {@code token_secret} names
 * @param permitted whether a host and port may be an internal service
 * @param quietUntil when a rate limit ends, shared by the clients that use this token
 */
record ForgeAccess(
    ForgeSpec spec,
    String token,
    Uplink uplink,
    Predicate<Target> permitted,
    Clock clock,
    AtomicReference<Instant> quietUntil) {
  @Override
  public String toString() {
    return spec.apiUrl();
  }
}
