package org.countersign.app.people;

import static org.countersign.app.task.TestTeam.refuses;

import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.countersign.core.serving.ServerSettings;
import org.junit.jupiter.api.Test;

class RateLimitsTest {
  private final AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
  private final InstantSource time = now::get;
  private final RateLimits limits =
      new RateLimits(
          time.withZone(ZoneOffset.UTC),
          ServerSettings.parse("requests_per_minute=120", "server.conf"));

  @Test
  void aPersonGetsAMinutesWorthAtOnceAndThenTheRate() {
    Caller busy = new Caller(UUID.randomUUID(), UUID.randomUUID());
    IntStream.range(0, 120).forEach(_ -> limits.admit(busy));

    refuses("rate-limited", () -> limits.admit(busy));
    limits.admit(new Caller(busy.organisation(), UUID.randomUUID()));
    now.set(Instant.EPOCH.plusSeconds(1));
    limits.admit(busy);
    limits.admit(busy);
    refuses("rate-limited", () -> limits.admit(busy));
  }

  @Test
  void envelopesAreCountedByAddressAndApartFromSignIns() {
    IntStream.range(0, 600).forEach(_ -> limits.admitEnvelope("192.0.2.1"));
    refuses("rate-limited", () -> limits.admitEnvelope("192.0.2.1"));
    limits.admitEnvelope("192.0.2.2");
    IntStream.range(0, 600).forEach(_ -> limits.admitDelivery("192.0.2.1"));
    refuses("rate-limited", () -> limits.admitDelivery("192.0.2.1"));
    limits.admitSignIn("192.0.2.1");
  }

  @Test
  void signInsAreCountedByAddress() {
    IntStream.range(0, 600).forEach(_ -> limits.admitSignIn("192.0.2.1"));

    refuses("rate-limited", () -> limits.admitSignIn("192.0.2.1"));
    limits.admitSignIn("192.0.2.2");
  }
}
