package org.countersign.app.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import javax.net.ssl.SSLContext;

/** The real git http-backend on a loopback port, behind a token. */
public final class GitHttpServer implements AutoCloseable {
  public final List<String> authorizations = new CopyOnWriteArrayList<>();
  volatile String redirectTo = "";
  private final HttpServer server;
  private final Path root;
  private final String token;

  /** Plain HTTP if there is no TLS context. */
  public GitHttpServer(Path root, String token, SSLContext tls) throws IOException {
    this.root = root;
    this.token = token;
    InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    server = tls == null ? HttpServer.create(address, 0) : HttpsServer.create(address, 0);
    if (server instanceof HttpsServer https) {
      https.setHttpsConfigurator(new HttpsConfigurator(tls));
    }
    server.createContext("/", this::handle);
    // A push that a hook holds up must not silence the whole remote.
    server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    server.start();
  }

  public String url() {
    return (server instanceof HttpsServer ? "https" : "http")
        + "://127.0.0.1:"
        + server.getAddress().getPort();
  }

  /** Answers under this path in the place of git. */
  void serve(String path, HttpHandler handler) {
    server.createContext(path, handler);
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      String header =
          Objects.requireNonNullElse(
              exchange.getRequestHeaders().getFirst("Authorization"), "Basic ");
      String pair =
          new String(Base64.getDecoder().decode(header.substring("Basic ".length())), UTF_8);
      authorizations.add(pair);
      String target = exchange.getRequestURI().toString();
      if (target.startsWith("/moved/")) {
        exchange
            .getResponseHeaders()
            .set("Location", redirectTo + target.substring("/moved".length()));
        exchange.sendResponseHeaders(302, -1);
      } else if (pair.endsWith(":" + token)) {
        runBackend(exchange);
      } else {
        exchange.getResponseHeaders().set("WWW-Authenticate", "Basic realm=\"git\"");
        exchange.sendResponseHeaders(401, -1);
      }
    }
  }

  private void runBackend(HttpExchange exchange) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder("git", "http-backend").redirectError(ProcessBuilder.Redirect.DISCARD);
    Map<String, String> env = builder.environment();
    env.keySet().retainAll(Set.of("PATH"));
    env.putAll(
        Map.of(
            "GIT_PROJECT_ROOT",
            root.toString(),
            "GIT_HTTP_EXPORT_ALL",
            "1",
            "REMOTE_USER",
            "test"));
    env.put("REQUEST_METHOD", exchange.getRequestMethod());
    env.put("PATH_INFO", exchange.getRequestURI().getPath());
    env.put("QUERY_STRING", Objects.requireNonNullElse(exchange.getRequestURI().getQuery(), ""));
    Map.of(
            "CONTENT_TYPE",
            "Content-Type",
            "HTTP_CONTENT_ENCODING",
            "Content-Encoding",
            "GIT_PROTOCOL",
            "Git-Protocol")
        .forEach((variable, name) ->
            env.put(
                variable,
                Objects.requireNonNullElse(exchange.getRequestHeaders().getFirst(name), "")));
    Process process = builder.start();
    try (OutputStream in = process.getOutputStream()) {
      exchange.getRequestBody().transferTo(in);
    }
    String[] reply = Names.raw(process.getInputStream().readAllBytes()).split("\r\n\r\n", 2);
    reply[0]
        .lines()
        .map(line -> line.split(": ", 2))
        .forEach(field -> exchange.getResponseHeaders().set(field[0], field[1]));
    String status =
        Objects.requireNonNullElse(exchange.getResponseHeaders().getFirst("Status"), "200");
    exchange.sendResponseHeaders(Integer.parseInt(status.substring(0, 3)), 0);
    exchange.getResponseBody().write(Names.bytes(reply[1]));
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
