package org.countersign.app.threat;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.egress.Permits;
import org.countersign.core.egress.Target;
import org.countersign.core.threat.Fetcher;
import org.countersign.gateway.Uplink;

/** The server's transport, except that a pause only moves its clock. Its DNS knows no name. */
final class Hurried extends UplinkTransport {
  final List<Duration> pauses = new ArrayList<>();

  Hurried() {
    this(new Uplink(CompanyNetwork.NONE, _ -> List.of()));
  }

  Hurried(Uplink uplink) {
    super(uplink, Clock.systemUTC());
  }

  Fetcher fetcher(String address) {
    return new Fetcher(
        this,
        List.of(address),
        Permits.of(List.of(Target.ofUrl(address).orElseThrow().toString())));
  }

  @Override
  public void pause(Duration time) {
    pauses.add(time);
  }

  @Override
  public Instant now() {
    return super.now().plus(pauses.stream().reduce(Duration.ZERO, Duration::plus));
  }
}
