package org.countersign.app.monitoring;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.util.Objects;
import java.util.function.Supplier;
import org.countersign.core.Refusal;
import org.countersign.core.monitoring.MonitoringSettings;
import org.jspecify.annotations.Nullable;

/**
 * Serves {@code /metrics} on a port of its own, to which no ingress leads and which needs no
 * database.
 */
final class MetricsPort implements AutoCloseable {
  private final HttpServer server;
  private final @Nullable String token;
  private final Supplier<String> metrics;

  MetricsPort(MonitoringSettings.Metrics at, Supplier<String> metrics) {
    this.token = at.token();
    this.metrics = metrics;
    try {
      server =
          HttpServer.create(
              new InetSocketAddress(InetAddress.ofLiteral(at.address()), at.port()), 0);
    } catch (IOException e) {
      throw Refusal.unavailable(
          "metrics-port",
          "The metrics cannot be served at %s (%s).".formatted(at, e.getMessage()),
          "Choose another metrics_listen in monitoring.conf.");
    }
    server.setExecutor(Thread.ofVirtual().name("metrics")::start);
    server.createContext("/", this::answer);
    server.start();
  }

  int port() {
    return server.getAddress().getPort();
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      if (!isAdmitted(exchange)) {
        exchange.getResponseHeaders().set("WWW-Authenticate", "Bearer");
        exchange.sendResponseHeaders(401, -1);
      } else if (!exchange.getRequestMethod().equals("GET")
          || !"/metrics".equals(exchange.getRequestURI().getPath())) {
        exchange.sendResponseHeaders(404, -1);
      } else {
        byte[] body = metrics.get().getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", Scrape.TYPE);
        exchange.sendResponseHeaders(200, body.length);
        exchange.getResponseBody().write(body);
      }
    }
  }

  private boolean isAdmitted(HttpExchange exchange) {
    String given =
        Objects.requireNonNullElse(exchange.getRequestHeaders().getFirst("Authorization"), "");
    return token == null
        || MessageDigest.isEqual(given.getBytes(UTF_8), ("Bearer " + token).getBytes(UTF_8));
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
