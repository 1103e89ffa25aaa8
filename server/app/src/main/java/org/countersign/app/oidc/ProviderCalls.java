package org.countersign.app.oidc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.URL;
import java.security.GeneralSecurityException;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Logger;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.serving.Form;
import org.countersign.core.serving.OidcSettings;
import org.countersign.core.text.Printable;
import org.countersign.gateway.ProxiedRequests;
import org.countersign.gateway.Uplink;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Talks to the identity provider, by the way that {@code network.conf} sets. */
final class ProviderCalls {
  static final String DOWN = "identity-provider-down";

  private static final Logger LOG = Logger.getLogger(ProviderCalls.class.getName());
  private static final int PATIENCE_MILLIS = 8000;
  private static final int LARGEST_ANSWER = 1 << 20;

  private final Uplink uplink;

  ProviderCalls(Uplink uplink) {
    this.uplink = uplink;
  }

  JsonNode get(String url) {
    return call(url, null, "").orElseThrow(() -> down(url + " refused the request"));
  }

  /** Empty if the provider says no. */
  Optional<JsonNode> post(String url, Map<String, String> form, String authorization) {
    return call(url, Form.encode(form).getBytes(UTF_8), authorization);
  }

  /** The cause goes to the log and the doctor alone, since anybody may try to sign in. */
  static Refusal down(String cause) {
    LOG.warning("The identity provider cannot be used: " + Printable.line(cause));
    return Refusal.unavailable(
        DOWN,
        "The identity provider does not answer, or not as it should.",
        "Try again in a moment. The server's log names the cause.",
        new IOException(Printable.line(cause)));
  }

  private Optional<JsonNode> call(String address, byte @Nullable [] body, String authorization) {
    if (!OidcSettings.isConfidential(address)) {
      throw down("'%s' is not an https address".formatted(address));
    }
    try (ProxiedRequests requests = uplink.requests()) {
      URL url = URI.create(address).toURL();
      HttpURLConnection proxied = requests.open(url).orElse(null);
      HttpURLConnection connection = proxied == null ? direct(url) : proxied;
      connection.setInstanceFollowRedirects(false);
      connection.setConnectTimeout(PATIENCE_MILLIS);
      connection.setReadTimeout(PATIENCE_MILLIS);
      connection.setRequestProperty("Accept", "application/json");
      try {
        if (body != null) {
          send(connection, body, authorization);
        }
        return answer(connection, address);
      } finally {
        connection.disconnect();
      }
    } catch (IOException
        | GeneralSecurityException
        | JacksonException
        | IllegalArgumentException e) {
      throw down(address + ": " + e);
    }
  }

  private static void send(HttpURLConnection connection, byte[] body, String authorization)
      throws IOException {
    connection.setRequestMethod("POST");
    connection.setRequestProperty("Content-Type", Form.TYPE);
    connection.setRequestProperty("Authorization", authorization);
    connection.setDoOutput(true);
    connection.setFixedLengthStreamingMode(body.length);
    try (OutputStream out = connection.getOutputStream()) {
      out.write(body);
    }
  }

  private static Optional<JsonNode> answer(HttpURLConnection connection, String address)
      throws IOException {
    int status = connection.getResponseCode();
    if (status == HttpURLConnection.HTTP_BAD_REQUEST) {
      return Optional.empty();
    }
    if (status != HttpURLConnection.HTTP_OK) {
      throw down(
          "%s answered with the status %d%s"
              .formatted(
                  address,
                  status,
                  status == HttpURLConnection.HTTP_UNAUTHORIZED
                      ? "; check oidc_client_id and oidc_client_secret"
                      : ""));
    }
    try (InputStream in = connection.getInputStream()) {
      return Optional.of(Json.MAPPER.readTree(in.readNBytes(LARGEST_ANSWER)));
    }
  }

  private HttpURLConnection direct(URL url) throws IOException, GeneralSecurityException {
    HttpURLConnection connection = (HttpURLConnection) url.openConnection(Proxy.NO_PROXY);
    if (connection instanceof HttpsURLConnection secured) {
      SSLContext tls = SSLContext.getInstance("TLS");
      tls.init(null, new TrustManager[] {uplink.trustManager()}, null);
      secured.setSSLSocketFactory(tls.getSocketFactory());
    }
    return connection;
  }
}
