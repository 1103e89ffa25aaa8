package org.countersign.app.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;

/** Real git over HTTP on loopback, which hangs up on a push without an answer. */
final class CuttingRemote implements AutoCloseable {
  volatile boolean cutsPushes = true;
  private final Path repository;
  private final HttpServer server;

  CuttingRemote(Path repository) throws IOException {
    this.repository = repository;
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::serve);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/remote.git";
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      boolean advertising = exchange.getRequestMethod().equals("GET");
      String service = exchange.getRequestURI().toString().replaceAll(".*git-", "");
      if (cutsPushes && !advertising && service.equals("receive-pack")) {
        return;
      }
      List<String> command =
          new ArrayList<>(List.of("git", service, "--stateless-rpc", repository.toString()));
      if (advertising) {
        command.add(2, "--advertise-refs");
      }
      Process git = new ProcessBuilder(command).start();
      boolean zipped = "gzip".equals(exchange.getRequestHeaders().getFirst("Content-Encoding"));
      InputStream body =
          zipped ? new GZIPInputStream(exchange.getRequestBody()) : exchange.getRequestBody();
      try (OutputStream in = git.getOutputStream()) {
        body.transferTo(in);
      }
      exchange
          .getResponseHeaders()
          .set(
              "Content-Type",
              "application/x-git-" + service + (advertising ? "-advertisement" : "-result"));
      exchange.sendResponseHeaders(200, 0);
      if (advertising) {
        String line = "# service=git-" + service + "\n";
        exchange
            .getResponseBody()
            .write("%04x%s0000".formatted(line.length() + 4, line).getBytes(UTF_8));
      }
      git.getInputStream().transferTo(exchange.getResponseBody());
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
