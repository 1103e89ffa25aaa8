package org.countersign.cli.standin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * Serves Anthropic's Messages, and OpenAI's Chat Completions and streamed Responses, on 127.0.0.1,
 * with answers from a script.
 */
public final class StandInModel implements AutoCloseable {
  /** The input tokens that each answer reports. */
  public static final int INPUT_TOKENS = 100;

  /** The output tokens that each answer reports. */
  public static final int OUTPUT_TOKENS = 20;

  private static final String CHAT = "/v1/chat/completions";

  private final HttpServer server;
  private final String expectedKey;
  private final Function<Call, Reply> script;
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  private final List<Call> calls = new CopyOnWriteArrayList<>();
  private final AtomicLong answers = new AtomicLong();

  private StandInModel(HttpServer server, String expectedKey, Function<Call, Reply> script) {
    this.server = server;
    this.expectedKey = expectedKey;
    this.script = script;
  }

  /** Starts on a free port. The script may block, and may be called by several threads at once. */
  public static StandInModel start(String expectedKey, Function<Call, Reply> script) {
    try {
      HttpServer server =
          HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
      StandInModel model = new StandInModel(server, expectedKey, script);
      server.createContext("/", model::serve);
      server.setExecutor(model.threads);
      server.start();
      return model;
    } catch (IOException e) {
      throw Refusal.unavailable(
          "stand-in-not-started",
          "The stand-in model cannot listen on 127.0.0.1: " + e.getMessage() + ".",
          "Check that the loopback interface is up.",
          e);
    }
  }

  /** The value for a provider's {@code base_url}. */
  public URI url() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
  }

  /** The calls that reached the script, oldest first. */
  public List<Call> calls() {
    return List.copyOf(calls);
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] body = exchange.getRequestBody().readAllBytes();
      if (!hasKey(exchange.getRequestHeaders())) {
        fail(exchange, 401, "The stand-in model was given the wrong key.");
        return;
      }
      switch (exchange.getRequestMethod() + " " + exchange.getRequestURI().getPath()) {
        case "POST /v1/messages", "POST /v1/responses", "POST " + CHAT -> answer(exchange, body);
        case "POST /v1/messages/count_tokens" ->
            send(exchange, 200, "application/json", "{\"input_tokens\":" + INPUT_TOKENS + "}");
        default -> fail(exchange, 404, "The stand-in model serves POST /v1/messages.");
      }
    }
  }

  private boolean hasKey(Headers headers) {
    return expectedKey.equals(headers.getFirst("x-api-key"))
        || ("Bearer " + expectedKey).equals(headers.getFirst("authorization"));
  }

  private void answer(HttpExchange exchange, byte[] body) throws IOException {
    JsonNode request;
    try {
      request = Json.MAPPER.readTree(body);
    } catch (JacksonException e) {
      fail(exchange, 400, "The request is not JSON.");
      return;
    }
    Call call = Call.of(request);
    calls.add(call);
    long number = answers.incrementAndGet();
    boolean streaming = request.path("stream").asBoolean(false);
    boolean chat = exchange.getRequestURI().getPath().equals(CHAT);
    switch (replyTo(call)) {
      case Reply.Text text when chat ->
          send(exchange, Completion.of(number, call.model(), text), request);
      case Reply.Tool tool when chat ->
          send(exchange, Completion.of(number, call.model(), tool), request);
      case Reply.Text text when request.has("input") ->
          send(exchange, 200, "text/event-stream", Response.stream(number, text));
      case Reply.Tool tool when request.has("input") ->
          send(exchange, 200, "text/event-stream", Response.stream(number, tool));
      case Reply.Text text -> send(exchange, Message.of(number, call.model(), text), streaming);
      case Reply.Tool tool -> send(exchange, Message.of(number, call.model(), tool), streaming);
      case Reply.Failure failure -> fail(exchange, failure.status(), failure.message());
    }
  }

  private Reply replyTo(Call call) {
    try {
      return script.apply(call);
    } catch (RuntimeException e) {
      return Reply.error(500, "The stand-in model's script failed: " + e);
    }
  }

  private static void fail(HttpExchange exchange, int status, String message) throws IOException {
    String type = status == 401 ? "authentication_error" : "api_error";
    exchange.getResponseHeaders().set("x-should-retry", "false");
    Map<String, ?> error =
        Map.of("type", "error", "error", Map.of("type", type, "message", message));
    send(exchange, status, "application/json", Json.write(error));
  }

  private static void send(HttpExchange exchange, Message message, boolean streaming)
      throws IOException {
    if (streaming) {
      send(exchange, 200, "text/event-stream", message.stream());
    } else {
      send(exchange, 200, "application/json", message.whole());
    }
  }

  private static void send(HttpExchange exchange, Completion completion, JsonNode request)
      throws IOException {
    if (request.path("stream").asBoolean(false)) {
      boolean withUsage = request.at("/stream_options/include_usage").asBoolean(false);
      send(exchange, 200, "text/event-stream", completion.stream(withUsage));
    } else {
      send(exchange, 200, "application/json", completion.whole());
    }
  }

  private static void send(HttpExchange exchange, int status, String type, String body)
      throws IOException {
    exchange.getResponseHeaders().set("content-type", type);
    exchange.sendResponseHeaders(status, 0);
    exchange.getResponseBody().write(body.getBytes(UTF_8));
  }
}
