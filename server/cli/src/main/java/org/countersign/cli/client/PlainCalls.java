package org.countersign.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.URL;
import java.util.Map;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.serving.Form;
import org.countersign.core.serving.OidcSettings;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** The calls of a sign-in, which carry no token of the server's. An answer may be OAuth's error. */
public final class PlainCalls {
  private static final int PATIENCE_MILLIS = 20_000;
  private static final int LARGEST_ANSWER = 1 << 20;

  private PlainCalls() {}

  /** A missing node if there is no such document. */
  public static JsonNode get(String url) {
    return call(url, null);
  }

  public static JsonNode post(String url, Map<String, String> form) {
    return call(url, Form.encode(form).getBytes(UTF_8));
  }

  public static Refusal odd(String url) {
    return Refusal.unavailable(
        "bad-answer",
        "The answer of %s is not what a sign-in needs.".formatted(url),
        "Check the address, and try again.");
  }

  private static JsonNode call(String address, byte @Nullable [] body) {
    if (!OidcSettings.isConfidential(address)) {
      throw Refusal.badInput(
          "tls-needed",
          "A sign-in does not go to %s, which is not an https address."
              .formatted(Printable.quoted(address)),
          "Use the server's public address.");
    }
    try {
      URL url = URI.create(address).toURL();
      var connection =
          (HttpURLConnection)
              (address.startsWith("http:")
                  ? url.openConnection(Proxy.NO_PROXY)
                  : url.openConnection());
      connection.setInstanceFollowRedirects(false);
      connection.setConnectTimeout(PATIENCE_MILLIS);
      connection.setReadTimeout(PATIENCE_MILLIS);
      connection.setRequestProperty("Accept", "application/json");
      if (body != null) {
        connection.setRequestProperty("Content-Type", Form.TYPE);
        connection.setDoOutput(true);
        try (OutputStream out = connection.getOutputStream()) {
          out.write(body);
        }
      }
      return answer(connection, body != null);
    } catch (JacksonException | IllegalArgumentException e) {
      throw odd(address);
    } catch (IOException e) {
      throw Refusal.unavailable(
          "server-unreachable",
          "The call to %s failed (%s).".formatted(address, e.getMessage()),
          "Check the address and the network.",
          e);
    }
  }

  private static JsonNode answer(HttpURLConnection connection, boolean posted) throws IOException {
    int status = connection.getResponseCode();
    if (status >= HttpURLConnection.HTTP_INTERNAL_ERROR) {
      throw new IOException("it answered with the status " + status);
    }
    boolean good = status == HttpURLConnection.HTTP_OK;
    try (InputStream in = good ? connection.getInputStream() : connection.getErrorStream()) {
      return in == null || !(good || posted)
          ? MissingNode.getInstance()
          : Json.MAPPER.readTree(in.readNBytes(LARGEST_ANSWER));
    }
  }
}
