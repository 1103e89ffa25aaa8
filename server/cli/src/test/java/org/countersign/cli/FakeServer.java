package org.countersign.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.countersign.cli.client.TeamSummary;
import org.countersign.cli.invocation.ProcessIdentity;
import org.countersign.core.Json;
import tools.jackson.databind.JsonNode;

/** Answers API calls on loopback as a test tells it to, and keeps the requests. */
public final class FakeServer implements AutoCloseable {
  public static final String TOKEN = "token-of-the-home";

  public final List<Request> requests = new CopyOnWriteArrayList<>();
  private final Map<String, Supplier<Object>> routes = new ConcurrentHashMap<>();
  private final HttpServer server;

  public record Request(String call, String authorization, String body) {}

  public record Problem(int status, String kind, String code, String reason, String remedy) {}

  public record Redirect(String to) {}

  /** Closes the connection without an answer. */
  public record HangUp() {}

  public FakeServer() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    server.createContext("/", this::serve);
    server.start();
  }

  /** Makes it the server of the home, with the one team {@code shop}. */
  public FakeServer serving(Cli cli) {
    cli.write("home/token", TOKEN + "\n");
    cli.write(
        "home/server.json",
        Json.write(
            Map.of(
                "url",
                url(),
                "pid",
                ProcessHandle.current().pid(),
                "started",
                ProcessIdentity.of(ProcessHandle.current()).started())));
    return on("GET /teams", Map.of("teams", List.of(team("shop"))));
  }

  public static TeamSummary team(String name, String... bots) {
    return new TeamSummary(
        name,
        List.of("app"),
        Stream.of(bots).map(bot -> new TeamSummary.Bot(bot, "worker", "command")).toList(),
        List.of(new TeamSummary.Secret("MAIN_KEY", false)));
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** Gives the answers in turn, and the last one from then on. */
  public FakeServer on(String call, Object... answers) {
    AtomicInteger turn = new AtomicInteger();
    routes.put(call, () -> answers[Math.min(turn.getAndIncrement(), answers.length - 1)]);
    return this;
  }

  public List<JsonNode> bodiesOf(String call) {
    return requests.stream()
        .filter(request -> request.call().equals(call))
        .map(request -> Json.MAPPER.readTree(request.body()))
        .toList();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      String call =
          exchange.getRequestMethod()
              + " "
              + exchange.getRequestURI().toString().replaceFirst("^/api/v1", "");
      requests.add(
          new Request(
              call,
              exchange.getRequestHeaders().getFirst("Authorization"),
              new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
      Problem unknown = new Problem(404, "not-found", "no-route", call, "");
      switch (routes.getOrDefault(call, () -> unknown).get()) {
        case HangUp _ -> {}
        case Redirect redirect -> {
          exchange.getResponseHeaders().set("Location", redirect.to());
          exchange.sendResponseHeaders(302, -1);
        }
        case Problem problem ->
            send(exchange, problem.status(), Json.write(problem).getBytes(UTF_8));
        case byte[] bytes -> send(exchange, 200, bytes);
        case Object value -> send(exchange, 200, Json.write(value).getBytes(UTF_8));
      }
    }
  }

  private static void send(HttpExchange exchange, int status, byte[] body) throws IOException {
    exchange.sendResponseHeaders(status, body.length);
    exchange.getResponseBody().write(body);
  }
}
