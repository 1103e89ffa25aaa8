package org.countersign.core.threat;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The answer to a request that a transport has routed. */
public final class HttpAnswer implements Fetcher.Answer {
  // NVD thinks for a minute before a page.
  private static final int SILENCE_MILLIS = 120_000;

  private final HttpURLConnection request;
  private final int status;
  private final CompletableFuture<Boolean> over;

  private HttpAnswer(HttpURLConnection request, int status, CompletableFuture<Boolean> over) {
    this.request = request;
    this.status = status;
    this.over = over;
  }

  /** Sends the request. The cut runs when the answer is closed, or once the time is over. */
  public static HttpAnswer to(HttpURLConnection request, Duration time, Runnable cut)
      throws IOException {
    CompletableFuture<Boolean> over = new CompletableFuture<>();
    var _ = over.completeOnTimeout(false, time.toMillis(), TimeUnit.MILLISECONDS).thenRun(cut);
    try {
      request.setInstanceFollowRedirects(false);
      request.setReadTimeout(SILENCE_MILLIS);
      request.setRequestProperty("User-Agent", "Countersign");
      request.setRequestProperty("Accept", "*/*");
      request.setRequestProperty("Accept-Encoding", "gzip");
      return new HttpAnswer(request, request.getResponseCode(), over);
    } catch (IOException | RuntimeException e) {
      over.complete(false);
      throw e;
    }
  }

  @Override
  public int status() {
    return status;
  }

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
