package org.countersign.app.forge;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.app.notify.Deadline;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.egress.EgressDecision;
import org.countersign.core.egress.Target;
import org.countersign.core.text.Printable;
import org.countersign.gateway.ProxiedRequests;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * JSON to and from a forge's API, and to no other address: it follows no redirect, and takes only
 * the query of a next page's link.
 *
 * <p>What may pass by itself is refused as {@code forge-unreachable} or {@code forge-rate-limited},
 * and the rest as {@code forge-denied} or {@code forge-refused}.
 */
final class ForgeHttp {
  private static final int ATTEMPTS = 3;
  private static final Duration PAUSE = Duration.ofMillis(200);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(3);
  private static final Duration LONGEST_QUIET = Duration.ofHours(1);
  private static final Duration LONGEST = Duration.ofSeconds(60);
  private static final int SILENCE_MILLIS = 30_000;
  private static final int MOST_BYTES = 8 << 20;
  private static final int MOST_LISTED_BYTES = 16 << 20;
  private static final int MOST_PAGES = 50;
  private static final Pattern NEXT = Pattern.compile("<[^>?]*+\\?([!-;=?-~]*+)>; *rel=\"?next\\b");
  private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.\\d{1,3}){3}|\\[::1]");

  /**
   * What the forge said.
   *
   * @param json a missing node if the body is empty or no JSON
   * @param next the query of the next page
   */
  record Answer(int status, JsonNode json, int bytes, @Nullable String next) {
    boolean ok() {
      return status / 100 == 2;
    }
  }

  private final ForgeAccess access;
  private final Supplier<Map<String, String>> headers;

  /** The headers, with the credential, are asked for at each request. */
  ForgeHttp(ForgeAccess access, Supplier<Map<String, String>> headers) {
    this.access = access;
    this.headers = headers;
  }

  /** For one part of a path, or one value of a query. */
  static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  /** Whether it is worth asking again later, with nothing mended. */
  static boolean passes(Refusal refusal) {
    return refusal.code().equals("forge-unreachable")
        || refusal.code().equals("forge-rate-limited");
  }

  /** The path is below the API's root, and starts with a slash. */
  JsonNode get(String path) {
    return call("GET", path, null);
  }

  /** Refuses any answer but a success. */
  JsonNode call(String method, String path, @Nullable Object body) {
    return required(send(method, path, body)).json();
  }

  /** The items of all pages. {@code items} finds their array in a page. */
  List<JsonNode> pages(String path, UnaryOperator<JsonNode> items) {
    List<JsonNode> all = new ArrayList<>();
    String page = path;
    int bytes = 0;
    for (int read = 0; read < MOST_PAGES; read++) {
      Answer answer = required(send("GET", page, null));
      bytes += answer.bytes();
      if (bytes > MOST_LISTED_BYTES) {
        throw refused("a list is larger than 16 MiB");
      }
      JsonNode found = items.apply(answer.json());
      if (!found.isArray() && !found.isNull()) {
        throw unreadable();
      }
      found.forEach(all::add);
      if (answer.next() == null) {
        return all;
      }
      page = path.replaceFirst("\\?.*", "") + described(() -> URI.create("?" + answer.next()));
    }
    throw refused("a list has more than %d pages".formatted(MOST_PAGES));
  }

  /**
   * Returns any answer below 500 but a rate limit. A write is repeated only after a rate limit,
   * which says that nothing was done.
   */
  Answer send(String method, String path, @Nullable Object body) {
    for (int attempt = 1; ; attempt++) {
      Duration quiet = Duration.between(access.clock().instant(), access.quietUntil().get());
      if (quiet.compareTo(LONGEST_PAUSE) > 0 || attempt > ATTEMPTS) {
        throw new Refusal(
            Refusal.Kind.TOO_MANY,
            "forge-rate-limited",
            "The forge at %s limits the rate of requests.".formatted(access),
            "Try again later.");
      }
      pause(quiet);
      try {
        Optional<Answer> answer = exchange(method, path, body);
        if (answer.isPresent()) {
          return answer.get();
        }
      } catch (IOException e) {
        if (!method.equals("GET") || attempt == ATTEMPTS) {
          throw unreachable(Objects.requireNonNullElse(e.getMessage(), "no answer"));
        }
        pause(PAUSE.multipliedBy(attempt));
      }
    }
  }

  /** Empty after a rate limit. */
  private Optional<Answer> exchange(String method, String path, @Nullable Object body)
      throws IOException {
    String url = access.spec().apiUrl() + path;
    Target target = Target.ofUrl(access.spec().apiUrl()).orElseThrow();
    if (url.startsWith("http:") && !LOOPBACK.matcher(target.host().text()).matches()) {
      throw denied("its token would travel unencrypted", "Use an https:// address.");
    }
    EgressDecision route = access.uplink().decide(target, access.permitted().test(target));
    if (route instanceof EgressDecision.Deny deny) {
      throw unreachable(deny.reason());
    }
    ProxiedRequests requests = access.uplink().requests();
    try (var _ = new Deadline(LONGEST, requests::close)) {
      HttpURLConnection request =
          requests.open(URI.create(url).toURL(), target, (EgressDecision.Allow) route);
      request.setRequestMethod(method);
      request.setReadTimeout(SILENCE_MILLIS);
      request.setRequestProperty("User-Agent", "Countersign");
      request.setRequestProperty("Accept", "application/json");
      headers.get().forEach((name, value) -> request.setRequestProperty(name, header(value)));
      if (!method.equals("GET")) {
        byte[] bytes = body == null ? new byte[0] : Json.write(body).getBytes(UTF_8);
        request.setRequestProperty("Content-Type", "application/json");
        request.setDoOutput(true);
        request.setFixedLengthStreamingMode(bytes.length);
        request.getOutputStream().write(bytes);
      }
      int status = request.getResponseCode();
      if (status >= 500) {
        throw new IOException("HTTP " + status);
      }
      byte[] said = body(request);
      Answer answer = new Answer(status, json(said), said.length, next(request));
      Optional<Instant> limit = limit(request, answer);
      limit.ifPresent(access.quietUntil()::set);
      return limit.isPresent() ? Optional.empty() : Optional.of(answer);
    }
  }

  private String header(String value) {
    if (!value.matches("[ -~]*+")) {
      throw denied("its token is not one line of ASCII", "Set the secret to a token.");
    }
    return value;
  }

  private byte[] body(HttpURLConnection request) throws IOException {
    InputStream in =
        request.getResponseCode() < 400 ? request.getInputStream() : request.getErrorStream();
    byte[] bytes = in.readNBytes(MOST_BYTES + 1);
    if (bytes.length > MOST_BYTES) {
      throw refused("an answer is larger than 8 MiB");
    }
    return bytes;
  }

  private static JsonNode json(byte[] bytes) {
    try {
      return Json.MAPPER.readTree(bytes);
    } catch (JacksonException e) {
      return MissingNode.getInstance();
    }
  }

  private static @Nullable String next(HttpURLConnection request) {
    Matcher link =
        NEXT.matcher(String.join(",", request.getHeaderFields().getOrDefault("Link", List.of())));
    return link.find() ? link.group(1) : null;
  }

  /** GitHub also says 403 for a rate limit, and asks for a minute where it names no time. */
  private Optional<Instant> limit(HttpURLConnection request, Answer answer) {
    Instant now = access.clock().instant();
    Optional<Instant> named =
        number(request, "Retry-After")
            .map(now::plusSeconds)
            .or(() ->
                Stream.of("X-RateLimit-", "RateLimit-")
                    .filter(prefix -> "0".equals(request.getHeaderField(prefix + "Remaining")))
                    .flatMap(prefix -> number(request, prefix + "Reset").stream())
                    .map(Instant::ofEpochSecond)
                    .findFirst());
    if (answer.status() != 429
        && (answer.status() != 403 || (named.isEmpty() && !words(answer).contains("rate limit")))) {
      return Optional.empty();
    }
    Instant until = named.orElse(now.plusSeconds(60));
    return Optional.of(until.isAfter(now.plus(LONGEST_QUIET)) ? now.plus(LONGEST_QUIET) : until);
  }

  private static Optional<Long> number(HttpURLConnection request, String header) {
    return Optional.ofNullable(request.getHeaderField(header))
        .filter(value -> value.matches("\\d{1,11}"))
        .map(Long::parseLong);
  }

  private void pause(Duration time) {
    try {
      if (time.isPositive()) {
        Thread.sleep(time);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw unreachable("the request was interrupted");
    }
  }

  /** The answer, if it is a success. */
  Answer required(Answer answer) {
    if (answer.ok()) {
      return answer;
    }
    if (answer.status() / 100 == 3) {
      throw denied(
          "it redirects", "If the repository has moved, put its new url in the team file.");
    }
    throw switch (answer.status()) {
      case 401, 403, 404 ->
          denied(
              words(answer),
              "Check the forge's project, and that its token may write to it and to its pull requests.");
      default -> refused(words(answer));
    };
  }

  /** The forge's own message, as one short line without the token. */
  String words(Answer answer) {
    JsonNode message = answer.json().path(answer.json().has("message") ? "message" : "error");
    String said = message.isString() ? message.asString() : message.toString();
    return Printable.clip(
        Printable.line(
            ("HTTP " + answer.status() + " " + said.replace(access.token(), "…")).strip()),
        300);
  }

  /** Reads an answer, in which a commit's id, a time or a link may be none. */
  <T> T described(Supplier<T> reader) {
    try {
      return reader.get();
    } catch (IllegalArgumentException | DateTimeParseException e) {
      throw unreadable();
    }
  }

  /** For an answer that lacks what the API describes. */
  Refusal unreadable() {
    return refused("its answer is not that of its kind's API");
  }

  Refusal denied(String why, String remedy) {
    return Refusal.refused(
        "forge-denied", "The forge at %s cannot be used (%s).".formatted(access, why), remedy);
  }

  private Refusal refused(String why) {
    return Refusal.refused(
        "forge-refused",
        "The forge at %s cannot be used (%s).".formatted(access, why),
        "Check the forge's kind and api_url in the team file.");
  }

  private Refusal unreachable(String why) {
    return Refusal.unavailable(
        "forge-unreachable",
        "The forge at %s does not answer (%s).".formatted(access, why),
        "Try again later.");
  }
}
