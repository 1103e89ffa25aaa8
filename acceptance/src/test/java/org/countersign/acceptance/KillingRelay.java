package org.countersign.acceptance;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.atomic.AtomicBoolean;
import org.countersign.cli.invocation.ProcessIdentity;
import org.countersign.core.Json;

/** Stands before an installation's inbox, and kills its server halfway through the first brief. */
final class KillingRelay implements AutoCloseable {
  private final AtomicBoolean killed = new AtomicBoolean();
  private final Installation target;
  private final HttpServer server;

  KillingRelay(Installation target) throws IOException {
    this.target = target;
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::handle);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  boolean hasKilled() {
    return killed.get();
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] body = exchange.getRequestBody().readAllBytes();
      URI inbox = URI.create(target.url() + exchange.getRequestURI().getPath());
      if (!hasKilled() && Json.MAPPER.readTree(body).path("type").asString().equals("brief")) {
        killAmid(inbox, body);
        return;
      }
      HttpRequest request =
          HttpRequest.newBuilder(inbox).POST(HttpRequest.BodyPublishers.ofByteArray(body)).build();
      exchange.sendResponseHeaders(
          Installation.HTTP
              .sendAsync(request, HttpResponse.BodyHandlers.discarding())
              .join()
              .statusCode(),
          -1);
    }
  }

  private void killAmid(URI inbox, byte[] body) throws IOException {
    try (Socket socket = new Socket(inbox.getHost(), inbox.getPort())) {
      String head =
          "POST %s HTTP/1.1\r\nHost: %s\r\nContent-Length: %d\r\n\r\n"
              .formatted(inbox.getPath(), inbox.getAuthority(), body.length);
      socket.getOutputStream().write(head.getBytes(US_ASCII));
      socket.getOutputStream().write(body, 0, body.length / 2);
      ProcessHandle process = ProcessHandle.of(target.pid()).orElseThrow();
      process.destroyForcibly();
      Installation.await("the server's end", () -> !ProcessIdentity.isRunning(process));
      killed.set(true);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
