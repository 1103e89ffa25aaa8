package org.countersign.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.URL;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Arrays;
import org.countersign.cli.invocation.Invocation;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.serving.OidcSettings;
import org.countersign.core.serving.ServerSettings;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * Calls the REST API, and turns each failure into a {@link Refusal}. Paths are relative to {@code
 * /api/v1}. It uses {@link HttpURLConnection}, which starts far faster than {@code HttpClient}.
 */
public final class ApiClient {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration ANSWER_TIMEOUT = Duration.ofMinutes(2);
  private static final int LARGEST_PROBLEM = 1 << 20;

  private final Invocation invocation;
  private final Duration timeout;

  private ApiClient(Invocation invocation, Duration timeout) {
    this.invocation = invocation;
    this.timeout = timeout;
  }

  /** The client of the server that {@code --server} or the home names. */
  public static ApiClient of(Invocation invocation) {
    return new ApiClient(invocation, ANSWER_TIMEOUT);
  }

  /** Fills each {@code %s} with a value, encoded so that it stays one segment or parameter. */
  public static String path(String pattern, Object... values) {
    // In a query, dots or nothing lead to no other route.
    int segments = pattern.replaceFirst("[?&].*", "").split("%s", -1).length - 1;
    Arrays.stream(values).limit(segments).forEach(ApiClient::requireSegment);
    return pattern.formatted(Arrays.stream(values).map(ApiClient::encode).toArray());
  }

  Invocation invocation() {
    return invocation;
  }

  public ApiClient withTimeout(Duration timeout) {
    return new ApiClient(invocation, timeout);
  }

  /** The server's address, with no slash at its end. */
  public String url() {
    return Endpoint.of(invocation).url().toString();
  }

  /** The address to give people, which for a home may be that of a proxy. */
  public String publicUrl() {
    URI named =
        invocation.server().isPresent()
            ? null
            : ServerSettings.of(invocation.home(), Files::readAllBytes).publicUrl();
    return named == null ? url() : named.toString();
  }

  public <T> T get(String path, Class<T> type) {
    return call("GET", path, null, type);
  }

  public <T> T post(String path, Object body, Class<T> type) {
    return call("POST", path, body, type);
  }

  /** For a route that answers with no body. */
  public void post(String path, Object body) {
    exchange("POST", path, body, OutputStream.nullOutputStream());
  }

  public <T> T put(String path, Object body, Class<T> type) {
    return call("PUT", path, body, type);
  }

  /** Copies the answer's exact bytes. */
  public void download(String path, OutputStream to) {
    exchange("GET", path, null, to);
  }

  private <T> T call(String method, String path, @Nullable Object body, Class<T> type) {
    var answer = new ByteArrayOutputStream();
    exchange(method, path, body, answer);
    try {
      return Json.read(answer.toString(UTF_8), type);
    } catch (JacksonException e) {
      throw Refusal.unavailable(
          "bad-answer",
          "The answer of %s is not what a Countersign server sends.".formatted(url()),
          "Check the address, and that the server is not older than this program.",
          e);
    }
  }

  private void exchange(String method, String path, @Nullable Object body, OutputStream answer) {
    // Looked up each time, since a restarted server may have another port.
    Endpoint endpoint = Endpoint.of(invocation);
    try {
      HttpURLConnection connection = open(endpoint, path);
      connection.setRequestMethod(method);
      if (body != null) {
        connection.setRequestProperty("Content-Type", "application/json");
        connection.setDoOutput(true);
        byte[] bytes = Json.write(body).getBytes(UTF_8);
        // Unless it streams, the JDK repeats a POST whose answer was lost: a brief submitted twice.
        connection.setFixedLengthStreamingMode(bytes.length);
        try (OutputStream request = connection.getOutputStream()) {
          request.write(bytes);
        }
      }
      if (connection.getResponseCode() / 100 != 2) {
        throw refusal(endpoint, connection);
      }
      try (InputStream in = connection.getInputStream()) {
        if (in.transferTo(answer) < connection.getContentLengthLong()) {
          throw new IOException("the answer was cut short");
        }
      }
    } catch (IOException e) {
      throw Refusal.unavailable(
          "server-unreachable",
          "The call to %s failed (%s).".formatted(endpoint, e.getMessage()),
          invocation.server().isPresent()
              ? "Check the address and the network."
              : "Look at `%s`.".formatted(invocation.command("status")),
          e);
    }
  }

  private HttpURLConnection open(Endpoint endpoint, String path) throws IOException {
    URL url = URI.create(endpoint.url() + "/api/v1" + path).toURL();
    var connection =
        (HttpURLConnection)
            (endpoint.isLoopback() || invocation.server().isEmpty()
                ? url.openConnection(Proxy.NO_PROXY)
                : url.openConnection());
    connection.setInstanceFollowRedirects(false);
    connection.setConnectTimeout((int) CONNECT_TIMEOUT.toMillis());
    connection.setReadTimeout((int) timeout.toMillis());
    connection.setRequestProperty("Authorization", "Bearer " + endpoint.token());
    if (endpoint.organisation() != null) {
      connection.setRequestProperty(OidcSettings.ORGANISATION_HEADER, endpoint.organisation());
    }
    connection.setRequestProperty("Accept", "application/json, */*");
    return connection;
  }

  private static Refusal refusal(Endpoint endpoint, HttpURLConnection connection)
      throws IOException {
    // The JDK drops the body of this answer when the request was streamed.
    if (connection.getResponseCode() == HttpURLConnection.HTTP_UNAUTHORIZED) {
      return new Refusal(
          Refusal.Kind.NOT_SIGNED_IN,
          "not-signed-in",
          "%s does not accept the token.".formatted(endpoint),
          "With --server, set COUNTERSIGN_TOKEN to a token of that server, or run `countersign login`. On a home, restart it.");
    }
    JsonNode problem = problem(connection);
    String kind = problem.path("kind").asString("").replace('-', '_');
    if (!problem.path("code").isString() || !problem.path("reason").isString()) {
      return Refusal.unavailable(
          "bad-answer",
          "%s answered with HTTP status %d.".formatted(endpoint, connection.getResponseCode()),
          "Check the address, and the server's log.");
    }
    return new Refusal(
        Arrays.stream(Refusal.Kind.values())
            .filter(known -> known.name().equalsIgnoreCase(kind))
            .findFirst()
            .orElse(Refusal.Kind.UNAVAILABLE),
        problem.path("code").asString(),
        problem.path("reason").asString(),
        problem.path("remedy").asString(""));
  }

  private static JsonNode problem(HttpURLConnection connection) throws IOException {
    try (InputStream in = connection.getErrorStream()) {
      return in == null
          ? MissingNode.getInstance()
          : Json.MAPPER.readTree(in.readNBytes(LARGEST_PROBLEM));
    } catch (JacksonException notJson) {
      return MissingNode.getInstance();
    }
  }

  private static void requireSegment(Object value) {
    String text = value.toString();
    if (text.matches("\\.{0,2}")) {
      throw Refusal.badInput("usage", "`%s` is not a name.".formatted(text), "Check the call.");
    }
  }

  private static String encode(Object value) {
    return URLEncoder.encode(value.toString(), UTF_8).replace("+", "%20");
  }
}
