package org.countersign.app.threat;

import java.io.IOException;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.countersign.core.egress.EgressDecision;
import org.countersign.core.egress.Target;
import org.countersign.core.threat.Fetcher;
import org.countersign.core.threat.HttpAnswer;
import org.countersign.gateway.ProxiedRequests;
import org.countersign.gateway.Uplink;

/** The server's way to a feed: its DNS, the company's proxy and its authorities. */
record UplinkTransport(Uplink uplink, Clock clock) implements Fetcher.Transport {

  @Override
  public EgressDecision decide(Target target, boolean permitted) {
    return uplink.decide(target, permitted);
  }

  @Override
  public Fetcher.Answer get(URI url, Target target, EgressDecision.Allow route, Duration time)
      throws IOException {
    ProxiedRequests requests = uplink.requests();
    return HttpAnswer.to(requests.open(url.toURL(), target, route), time, requests::close);
  }

  @Override
  public Instant now() {
    return clock.instant();
  }

  @Override
  public void pause(Duration time) throws InterruptedException {
    Thread.sleep(time);
  }
}
