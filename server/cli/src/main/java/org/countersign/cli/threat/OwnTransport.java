package org.countersign.cli.threat;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.http.HttpResponse;
import org.apache.http.client.methods.HttpGet;
import org.apache.http.client.utils.HttpClientUtils;
import org.apache.http.impl.client.CloseableHttpClient;
import org.countersign.cli.client.CompanyHttp;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.egress.EgressDecision;
import org.countersign.core.egress.Permits;
import org.countersign.core.egress.Target;
import org.countersign.core.threat.Fetcher;
import org.jspecify.annotations.Nullable;

/**
 * The command line's way to a feed. Each address is the product's or its user's own, so none needs
 * a permit.
 */
record OwnTransport(CompanyNetwork network) implements Fetcher.Transport {
  Fetcher fetcher(String address) {
    return new Fetcher(
        this,
        List.of(address),
        Permits.of(List.of(Target.ofUrl(address).orElseThrow().toString())));
  }

  @Override
  public EgressDecision decide(Target target, boolean permitted) {
    return new EgressDecision.Allow(List.of(), List.of(target), "");
  }

  @Override
  public Fetcher.Answer get(URI url, Target target, EgressDecision.Allow route, Duration time)
      throws IOException {
    CloseableHttpClient client =
        CompanyHttp.to(url.toString(), network, SILENCE_MILLIS)
            .disableContentCompression()
            .disableAutomaticRetries()
            .disableCookieManagement()
            .build();
    CompletableFuture<Boolean> over = new CompletableFuture<>();
    var _ =
        over.completeOnTimeout(false, time.toMillis(), TimeUnit.MILLISECONDS)
            .thenRun(() -> HttpClientUtils.closeQuietly(client));
    try {
      HttpGet request = new HttpGet(url);
      HEADERS.forEach(request::setHeader);
      return new Answered(client.execute(request), over);
    } catch (IOException | RuntimeException e) {
      over.complete(false);
      throw e;
    }
  }

  @Override
  public Instant now() {
    return Instant.now();
  }

  private record Answered(HttpResponse response, CompletableFuture<Boolean> over)
      implements Fetcher.Answer {
    @Override
    public int status() {
      return response.getStatusLine().getStatusCode();
    }

    @Override
    public @Nullable String header(String name) {
      return response.containsHeader(name) ? response.getLastHeader(name).getValue() : null;
    }

    @Override
    public InputStream body() throws IOException {
      return response.getEntity().getContent();
    }

    @Override
    public void close() {
      over.complete(true);
    }
  }
}
