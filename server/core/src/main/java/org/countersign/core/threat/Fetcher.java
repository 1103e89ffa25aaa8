package org.countersign.core.threat;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;
import org.countersign.core.Refusal;
import org.countersign.core.egress.EgressDecision;
import org.countersign.core.egress.Permits;
import org.countersign.core.egress.Target;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.exc.JacksonIOException;

/**
 * Reads documents from a few exact hosts, within limits of size and time. It follows a redirect
 * only among those hosts, and waits out a rate limit. Each failure is a {@link Refusal}. Threads
 * may share it.
 */
public final class Fetcher {
  private static final int MOST_REDIRECTS = 5;
  private static final int MOST_TRIES = 5;
  private static final Duration FIRST_PAUSE = Duration.ofSeconds(6);
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
  private static final Set<Integer> PASSING = Set.of(429, 500, 502, 503, 504);
  private static final String AGAIN = "Try again later, or check the address and the network.";

  /** The network and the time, as the server or the command line has them. */
  public interface Transport {
    Map<String, String> HEADERS =
        Map.of("User-Agent", "Countersign", "Accept", "*/*", "Accept-Encoding", "gzip");

    /** NVD may think for a minute before a page. */
    int SILENCE_MILLIS = 120_000;

    EgressDecision decide(Target target, boolean permitted);

    /**
     * One GET with {@link #HEADERS}, which follows no redirect and is cut once the time is over.
     */
    Answer get(URI url, Target target, EgressDecision.Allow route, Duration time)
        throws IOException;

    Instant now();

    default void pause(Duration time) throws InterruptedException {
      Thread.sleep(time);
    }
  }

  /** An answer whose body has not been read. */
  public interface Answer extends AutoCloseable {
    int status();

    @Nullable String header(String name);

    /** A read fails if the body ends before HTTP says that it does. */
    InputStream body() throws IOException;

    @Override
    void close();
  }

  /** Reads a body. What it makes of one that turns out to be cut is thrown away. */
  @FunctionalInterface
  public interface Body<T> {
    T read(InputStream in) throws IOException;
  }

  /**
   * The limits of one document.
   *
   * @param bytes before and after gzip is undone
   * @param time with all redirects and pauses
   */
  public record Limits(long bytes, Duration time) {}

  private final Transport transport;
  private final Set<String> origins;
  private final Permits permits;
  private final boolean limitsWith403;

  /**
   * It reaches the scheme, host and port of each address. An internal one, or plain http, needs a
   * permit.
   */
  public Fetcher(Transport transport, Collection<String> addresses, Permits permits) {
    this(
        transport,
        addresses.stream().map(Fetcher::originOf).collect(Collectors.toSet()),
        permits,
        false);
  }

  private Fetcher(
      Transport transport, Set<String> origins, Permits permits, boolean limitsWith403) {
    this.transport = transport;
    this.origins = origins;
    this.permits = permits;
    this.limitsWith403 = limitsWith403;
  }

  /** For a host that answers too many requests with a bare 403. */
  Fetcher limitedWith403() {
    return new Fetcher(transport, origins, permits, true);
  }

  /** Empty if the host says that there is no such document. */
  public <T> Optional<T> find(String address, Limits limits, Body<T> body) {
    return ask(address, limits, _ -> body);
  }

  /** Like {@link #find}, for the time in the answer's Last-Modified, if it has one. */
  public Optional<Optional<Instant>> lastModified(String address, Limits limits) {
    return ask(
        address,
        limits,
        answer ->
            _ ->
                Optional.ofNullable(answer.header("Last-Modified"))
                    .map(date -> DateTimeFormatter.RFC_1123_DATE_TIME.parse(date, Instant::from)));
  }

  private <T> Optional<T> ask(String address, Limits limits, Function<Answer, Body<T>> body) {
    Instant end = transport.now().plus(limits.time());
    String url = address;
    int redirects = 0;
    for (int tries = 1; ; ) {
      Target target = listed(url);
      Duration pause;
      try (Answer answer =
          transport.get(URI.create(url), target, route(url, target), left(end, target))) {
        int status = answer.status();
        if (status == 200) {
          return Optional.of(read(answer, target, limits, end, body.apply(answer)));
        }
        if (status == 404 || status == 410) {
          return Optional.empty();
        }
        String location = answer.header("Location");
        if (REDIRECTS.contains(status) && location != null && redirects++ < MOST_REDIRECTS) {
          url = URI.create(url).resolve(location).toString();
          continue;
        }
        String retryAfter = answer.header("Retry-After");
        boolean limited = status == 429 || (status == 403 && (retryAfter != null || limitsWith403));
        pause = pauseFor(retryAfter, tries);
        if (!(limited || PASSING.contains(status))
            || tries++ == MOST_TRIES
            || pause.compareTo(left(end, target)) >= 0) {
          throw Refusal.unavailable(
              limited ? "feed-rate-limited" : "feed-unreachable",
              "%s answered with the HTTP status %d.".formatted(target, status),
              AGAIN);
        }
      } catch (IOException | UncheckedIOException | JacksonIOException e) {
        throw Refusal.unavailable(
            "feed-unreachable",
            "No whole answer came from %s (%s).".formatted(target, cause(e)),
            AGAIN,
            e);
      } catch (JacksonException | IllegalArgumentException | DateTimeException e) {
        throw Refusal.unavailable(
            "feed-malformed",
            "The answer of %s is cut short, or not in the expected format.".formatted(target),
            AGAIN,
            e);
      }
      pause(pause);
    }
  }

  /** For a document that must exist. */
  public <T> T get(String address, Limits limits, Body<T> body) {
    return find(address, limits, body)
        .orElseThrow(() ->
            Refusal.unavailable(
                "feed-unreachable",
                "There is nothing at %s.".formatted(Printable.line(address)),
                AGAIN));
  }

  void pause(Duration time) {
    try {
      transport.pause(time);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Refusal.unavailable("feed-interrupted", "The fetch was interrupted.", AGAIN, e);
    }
  }

  private <T> T read(Answer answer, Target target, Limits limits, Instant end, Body<T> body)
      throws IOException {
    Capped sent =
        new Capped(answer.body(), limits.bytes(), target.toString(), _ -> left(end, target));
    try (InputStream unpacked =
        "gzip".equalsIgnoreCase(answer.header("Content-Encoding"))
            ? new GZIPInputStream(sent)
            : sent) {
      InputStream plain = new Capped(unpacked, limits.bytes(), target.toString());
      T read = body.read(plain);
      plain.transferTo(OutputStream.nullOutputStream());

      return read;
    }
  }

  private Target listed(String url) {
    return Target.ofUrl(url)
        .filter(_ -> origins.contains(originOf(url)))
        .orElseThrow(() ->
            Refusal.refused(
                "feed-host-refused",
                "The fetch leads to %s, which is not the source's host."
                    .formatted(Printable.quoted(originOf(url))),
                "If the source has moved there, set it as its mirror."));
  }

  private EgressDecision.Allow route(String url, Target target) {
    boolean permitted = permits.covers(target);
    if (!permitted && !originOf(url).startsWith("https:")) {
      throw Refusal.refused(
          "not-permitted",
          "%s is reached without TLS, which the operator has not permitted.".formatted(target),
          "Use https, or ask the operator to permit it with `countersign permit add`.");
    }
    return switch (transport.decide(target, permitted)) {
      case EgressDecision.Allow allow -> allow;
      case EgressDecision.Deny deny when deny.cause() == EgressDecision.Cause.UNKNOWN_NAME ->
          throw Refusal.unavailable(
              "feed-unreachable",
              "The name %s cannot be resolved.".formatted(target.host()),
              "Check the name and the DNS. If only the proxy resolves it, the operator runs `countersign permit add %s`."
                  .formatted(target));
      case EgressDecision.Deny _ ->
          throw Refusal.refused(
              "not-permitted",
              "%s is an internal address that the operator has not permitted.".formatted(target),
              "Ask the operator to run `countersign permit add %s`.".formatted(target));
    };
  }

  private Duration left(Instant end, Target target) {
    Duration left = Duration.between(transport.now(), end);
    if (!left.isPositive()) {
      throw Refusal.unavailable(
          "feed-too-slow", "%s did not answer whole in time.".formatted(target), AGAIN);
    }
    return left;
  }

  /** Retry-After is a number of seconds or a date. Without one, each pause is twice the last. */
  private Duration pauseFor(@Nullable String retryAfter, int tries) {
    String asked = retryAfter == null ? "" : retryAfter.strip();
    try {
      return asked.matches("[0-9]{1,9}")
          ? Duration.ofSeconds(Long.parseLong(asked))
          : Collections.max(
              List.of(
                  Duration.ZERO,
                  Duration.between(
                      transport.now(),
                      DateTimeFormatter.RFC_1123_DATE_TIME.parse(asked, Instant::from))));
    } catch (DateTimeException _) {
      return FIRST_PAUSE.multipliedBy(1L << (tries - 1));
    }
  }

  private static String cause(Exception failure) {
    Throwable cause =
        failure instanceof IOException || failure.getCause() == null ? failure : failure.getCause();
    return Printable.line(
        Printable.clip(Objects.requireNonNullElse(cause.getMessage(), "it is cut short"), 300));
  }

  private static String originOf(String url) {
    String scheme = url.substring(0, url.indexOf(':') + 1).toLowerCase(Locale.ROOT);
    return scheme + Target.ofUrl(url).map(target -> "//" + target).orElse("");
  }
}
