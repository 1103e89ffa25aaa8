package org.countersign.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.countersign.core.Json;

/**
 * A provider whose Messages streams end as the prompt's first word says: {@code whole} at once,
 * {@code cut} in the middle, and {@code held} or {@code left} when they are released.
 */
public final class StreamingModel implements AutoCloseable {
  static final int INPUT_TOKENS = 100;
  static final int OUTPUT_CAP = 20;

  /** For a million tokens. */
  static final int INPUT_PRICE = 100;

  static final int OUTPUT_PRICE = 15_000;

  /** The streams of kind {@code held} that are open. */
  final AtomicInteger held = new AtomicInteger();

  private final AtomicLong servedMillionths = new AtomicLong();
  private final CountDownLatch released = new CountDownLatch(1);
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  private final HttpServer server;

  public StreamingModel() {
    try {
      server =
          HttpServer.create(
              new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 2048, "/", this::answer);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.setExecutor(threads);
    server.start();
  }

  public static String request(String prompt) {
    return "{\"model\":\"m\",\"stream\":true,\"max_tokens\":%d,\"messages\":[{\"role\":\"user\",\"content\":\"%s\"}]}"
        .formatted(OUTPUT_CAP, prompt);
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** Makes this the worker's provider, and applies the team. */
  public SampleTeam serve(SampleTeam team) {
    Map<String, ?> prices = Map.of("m", Map.of("input", INPUT_PRICE, "output", OUTPUT_PRICE));
    team.file.put(
        "providers",
        List.of(
            Map.of(
                "name", "main",
                "api", "anthropic",
                "base_url", url(),
                "key_secret", "MAIN_KEY",
                "prices", prices)));
    team.worker.put("provider", "main");
    return team.apply().secret("MAIN_KEY", "a dummy key");
  }

  /**
   * What it would invoice, in millionths. A stream that does not end at once uses its whole cap.
   */
  public long servedMillionths() {
    return servedMillionths.get();
  }

  void release() {
    released.countDown();
  }

  private void answer(HttpExchange exchange) throws IOException {
    String kind =
        Json.MAPPER
            .readTree(exchange.getRequestBody().readAllBytes())
            .at("/messages/0/content")
            .asString()
            .split(" ", 2)[0];
    int output = kind.equals("whole") ? OUTPUT_CAP / 2 : OUTPUT_CAP;
    servedMillionths.addAndGet((long) INPUT_TOKENS * INPUT_PRICE + (long) output * OUTPUT_PRICE);
    exchange.getResponseHeaders().set("content-type", "text/event-stream");
    exchange.sendResponseHeaders(200, 0);
    send(
        exchange,
        "message_start",
        ",\"message\":{\"usage\":{\"input_tokens\":%d,\"output_tokens\":1}}"
            .formatted(INPUT_TOKENS));
    switch (kind) {
      case "cut" -> throw new IOException("The server drops the connection.");
      case "left" -> trickle(exchange, new AtomicInteger());
      case "held" -> trickle(exchange, held);
      default -> {}
    }
    send(exchange, "message_delta", ",\"usage\":{\"output_tokens\":%d}".formatted(output));
    send(exchange, "message_stop", "");
    exchange.close();
  }

  private void trickle(HttpExchange exchange, AtomicInteger open) throws IOException {
    open.incrementAndGet();
    try {
      while (!released.await(500, TimeUnit.MILLISECONDS)) {
        send(exchange, "content_block_delta", ",\"delta\":{\"text\":\"and so on \"}");
      }
    } catch (InterruptedException e) {
      throw new IOException(e);
    } finally {
      open.decrementAndGet();
    }
  }

  private static void send(HttpExchange exchange, String type, String members) throws IOException {
    String event = "event: %s\ndata: {\"type\":\"%s\"%s}\n\n".formatted(type, type, members);
    exchange.getResponseBody().write(event.getBytes(UTF_8));
    exchange.getResponseBody().flush();
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
