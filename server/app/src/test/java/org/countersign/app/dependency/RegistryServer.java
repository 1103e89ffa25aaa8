package org.countersign.app.dependency;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.countersign.app.task.Services.get;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.app.people.Caller;
import org.countersign.app.threat.ThreatChanges;
import org.countersign.core.dependency.Registry;
import org.countersign.core.threat.Ecosystem;
import org.countersign.core.threat.ThreatChange;

/** Each ecosystem's registry on loopback, below its name. */
final class RegistryServer implements AutoCloseable {
  static final String OLD = "2024-03-01T10:00:00Z";

  final Map<String, String> documents = new ConcurrentHashMap<>();
  final List<String> asked = new CopyOnWriteArrayList<>();
  volatile int status = 200;
  volatile Runnable beforeAnswer = () -> {};

  private final HttpServer server;

  RegistryServer() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            String path = exchange.getRequestURI().getRawPath();
            asked.add(path);
            beforeAnswer.run();
            String document = documents.get(path);
            if (document != null && document.endsWith("GMT")) {
              exchange.getResponseHeaders().add("Last-Modified", document);
            }
            exchange.sendResponseHeaders(document == null ? 404 : status, 0);
            exchange.getResponseBody().write(String.valueOf(document).getBytes(UTF_8));
          }
        });
    server.start();
  }

  void name(Caller operator) {
    String address = "http://127.0.0.1:" + server.getAddress().getPort() + "/";
    get(ThreatChanges.class)
        .apply(
            operator,
            ThreatChange.ofMirrors(
                Stream.of(Ecosystem.values())
                    .collect(
                        Collectors.toMap(Registry::mirrorName, each -> address + each.word()))));
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
