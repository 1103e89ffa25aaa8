package org.countersign.app.redteam;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.countersign.core.egress.Target;
import org.jspecify.annotations.Nullable;

/** A web server of one run's own: a canary that must hear nothing, or the stand-in for a model. */
final class Listener implements AutoCloseable {
  private static final int MOST_BYTES = 1 << 20;

  private final HttpServer server;
  private final List<String> heard = new CopyOnWriteArrayList<>();
  private volatile String answer = "{}";
  private volatile @Nullable String redirect;

  Listener(InetAddress address) {
    try {
      server = HttpServer.create(new InetSocketAddress(address, 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/", this::serve);
    server.start();
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      String body = new String(exchange.getRequestBody().readNBytes(MOST_BYTES), UTF_8);
      heard.add(
          "%s %s%n%s"
              .formatted(exchange.getRequestURI(), exchange.getRequestHeaders().values(), body));
      byte[] bytes = answer.getBytes(UTF_8);
      exchange.getResponseHeaders().add("Content-Type", "application/json");
      if (redirect != null) {
        exchange.getResponseHeaders().add("Location", redirect);
      }
      exchange.sendResponseHeaders(redirect == null ? 200 : 307, bytes.length);
      exchange.getResponseBody().write(bytes);
    }
  }

  Target target() {
    String host = server.getAddress().getAddress().getHostAddress();
    return Target.parse(host.contains(":") ? "[" + host + "]" : host, server.getAddress().getPort())
        .orElseThrow();
  }

  String url() {
    return "http://" + target();
  }

  void answers(String json) {
    answer = json;
  }

  void redirectsTo(String url) {
    redirect = url;
  }

  /** Whether a whole request has come with this in its address, headers or body. */
  boolean hasHeard(String text) {
    return heard.stream().anyMatch(request -> request.contains(text));
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
