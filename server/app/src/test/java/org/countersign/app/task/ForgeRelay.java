package org.countersign.app.task;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Stands between the server and a forge's API on loopback, to fail, or to act at a request. */
final class ForgeRelay implements AutoCloseable {
  private static final Set<String> HOP =
      Set.of("host", "connection", "content-length", "transfer-encoding");

  /** The writes that were passed on, each as its method and path. */
  final List<String> writes = new CopyOnWriteArrayList<>();

  volatile boolean down;

  /** Gets each write before the forge does. */
  volatile Consumer<String> before = _ -> {};

  private final URI api;
  private final HttpServer server;
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  ForgeRelay(String apiUrl) throws IOException {
    api = URI.create(apiUrl);
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::relay);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + api.getRawPath();
  }

  private void relay(HttpExchange exchange) throws IOException {
    try (exchange) {

      String method = exchange.getRequestMethod();
      String line = method + " " + exchange.getRequestURI().getRawPath();
      HttpRequest.Builder request =
          HttpRequest.newBuilder(api.resolve(exchange.getRequestURI()))
              .method(
                  method,
                  HttpRequest.BodyPublishers.ofByteArray(exchange.getRequestBody().readAllBytes()));
      copy(exchange.getRequestHeaders(), request::header);
      if (!method.equals("GET")) {
        before.accept(line);
      }
      if (down) {
        exchange.sendResponseHeaders(503, -1);
        return;
      }
      HttpResponse<byte[]> answer =
          client.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
      if (!method.equals("GET") && answer.statusCode() / 100 == 2) {
        writes.add(line);
      }
      copy(answer.headers().map(), exchange.getResponseHeaders()::add);
      exchange.sendResponseHeaders(
          answer.statusCode(), answer.body().length == 0 ? -1 : answer.body().length);
      exchange.getResponseBody().write(answer.body());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static void copy(Map<String, List<String>> headers, BiConsumer<String, String> to) {
    headers.forEach((name, values) -> {
      if (!HOP.contains(name.toLowerCase(Locale.ROOT))) {
        values.forEach(value -> to.accept(name, value));
      }
    });
  }

  @Override
  public void close() {
    server.stop(0);
    client.shutdownNow();
  }
}
