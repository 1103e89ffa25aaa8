package org.countersign.cli.training;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.countersign.cli.Main;

/** Goes through typical commands, so that the classes which they load are cached for the others. */
public final class Training {
  private static final String BRIEF =
      """
      Class: standard
      Paths: src/**
      Objective: Page the order list.
      Acceptance criteria:
      - A page holds at most 50 orders.
      """;

  private Training() {}

  /** Touches no home, and calls only a server of its own. */
  public static void main(String[] arguments) throws IOException {
    Path folder = Files.createTempDirectory("countersign-training");
    Path brief = Files.writeString(folder.resolve("brief.md"), BRIEF);
    HttpServer server = HttpServer.create(new InetSocketAddress(loopback(), 0), 0);
    try {
      server.createContext("/", Training::answer);
      server.start();
      String url = "http://127.0.0.1:" + server.getAddress().getPort();
      run(folder, "--help");
      run(folder, "status", "--json");
      run(folder, "brief", "check", "brief.md", "--path", "src/Orders.java", "--json");
      run(folder, "scan", "brief.md", "--json");
      run(folder, "task", "list", "--team", "any", "--server", url, "--json");
      run(folder, "task", "submit", "brief.md", "--team", "any", "--server", url);
    } finally {
      server.stop(0);
      Files.delete(brief);
      Files.delete(folder);
    }
  }

  private static InetAddress loopback() {
    return InetAddress.ofLiteral("127.0.0.1");
  }

  private static void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] body = "{\"tasks\": []}".getBytes(UTF_8);
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private static void run(Path folder, String... arguments) {
    Main.run(
        List.of(arguments),
        Map.of("COUNTERSIGN_HOME", folder.toString(), "COUNTERSIGN_TOKEN", "none"),
        folder,
        InputStream.nullInputStream(),
        OutputStream.nullOutputStream(),
        OutputStream.nullOutputStream());
  }
}
