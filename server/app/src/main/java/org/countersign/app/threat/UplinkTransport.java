package org.countersign.app.threat;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.countersign.core.egress.EgressDecision;
import org.countersign.core.egress.Target;
import org.countersign.core.threat.Fetcher;
import org.countersign.gateway.ProxiedRequests;
import org.countersign.gateway.Uplink;
import org.jspecify.annotations.Nullable;

/** The server's way to a feed: its DNS, the company's proxy and its authorities. */
class UplinkTransport implements Fetcher.Transport {
  private final Uplink uplink;
  private final Clock clock;

  UplinkTransport(Uplink uplink, Clock clock) {
    this.uplink = uplink;
    this.clock = clock;
  }

  @Override
  public EgressDecision decide(Target target, boolean permitted) {
    return uplink.decide(target, permitted);
  }

  @Override
  public Fetcher.Answer get(URI url, Target target, EgressDecision.Allow route, Duration time)
      throws IOException {
    ProxiedRequests requests = uplink.requests();
    CompletableFuture<Boolean> over = new CompletableFuture<>();
    var _ =
        over.completeOnTimeout(false, time.toMillis(), TimeUnit.MILLISECONDS)
            .thenRun(requests::close);
    try {
      HttpURLConnection request = requests.open(url.toURL(), target, route);
      request.setReadTimeout(SILENCE_MILLIS);
      HEADERS.forEach(request::setRequestProperty);
      return new Answered(request, request.getResponseCode(), over);
    } catch (IOException | RuntimeException e) {
      over.complete(false);
      throw e;
    }
  }

  @Override
  public Instant now() {
    return clock.instant();
  }

  private record Answered(HttpURLConnection request, int status, CompletableFuture<Boolean> over)
      implements Fetcher.Answer {
    @Override
    public @Nullable String header(String name) {
      return request.getHeaderField(name);
    }

    @Override
    public InputStream body() throws IOException {
      return request.getInputStream();
    }

    @Override
    public void close() {
      over.complete(true);
    }
  }
}
