package org.countersign.app.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.countersign.core.Json;
import tools.jackson.databind.JsonNode;

/**
 * The batch API for r.git, on the lfs folder of that repository. The real git-lfs works with it.
 */
final class LfsStandIn {
  /** The method and the Authorization header of each transfer. */
  final List<String> transfers = new CopyOnWriteArrayList<>();

  /** Where its answers send a client. */
  volatile String storage;

  volatile int uploadStatus = 200;
  private final Path git;

  LfsStandIn(GitHttpServer server, Path git, String authorization) {
    this.git = git;
    storage = server.url() + "/objects/";
    server.serve("/objects/", this::transfer);
    server.serve(
        "/away/",
        exchange -> {
          exchange
              .getResponseHeaders()
              .set(
                  "Location",
                  exchange
                      .getRequestURI()
                      .getPath()
                      .replaceFirst("/away/(\\d+)", "http://127.0.0.1:$1/objects"));
          answer(exchange, 307, new byte[0]);
        });
    server.serve(
        "/r.git/info/lfs/objects/batch",
        exchange -> {
          if (authorization.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
            batch(exchange);
          } else {
            answer(exchange, 401, new byte[0]);
          }
        });
  }

  private void batch(HttpExchange exchange) throws IOException {
    JsonNode question = Json.MAPPER.readTree(exchange.getRequestBody());
    String operation = question.get("operation").asString();
    List<Map<String, Object>> objects = new ArrayList<>();
    for (JsonNode each : question.get("objects")) {
      String oid = each.get("oid").asString();
      Map<String, Object> object = new HashMap<>(Map.of("oid", oid, "size", each.get("size")));
      if (Files.exists(file(oid)) == operation.equals("download")) {
        object.put("actions", Map.of(operation, Map.of("href", storage + oid)));
      } else if (operation.equals("download")) {
        object.put("error", Map.of("code", 404, "message", "Not found"));
      }
      objects.add(object);
    }
    exchange.getResponseHeaders().set("Content-Type", "application/vnd.git-lfs+json");
    answer(exchange, 200, Json.write(Map.of("objects", objects)).getBytes(UTF_8));
  }

  private void transfer(HttpExchange exchange) throws IOException {
    transfers.add(
        exchange.getRequestMethod() + " " + exchange.getRequestHeaders().getFirst("Authorization"));
    Path file = file(exchange.getRequestURI().getPath().substring("/objects/".length()));
    if (exchange.getRequestMethod().equals("GET")) {
      answer(exchange, 200, Files.readAllBytes(file));
      return;
    }
    byte[] content = exchange.getRequestBody().readAllBytes();
    if (uploadStatus == 200) {
      Files.createDirectories(file.getParent());
      Files.write(file, content);
    }
    answer(exchange, uploadStatus, new byte[0]);
  }

  private Path file(String oid) {
    return new LfsPointer(oid, 0).in(git);
  }

  private static void answer(HttpExchange exchange, int status, byte[] body) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
