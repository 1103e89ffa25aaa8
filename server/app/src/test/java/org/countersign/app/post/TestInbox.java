package org.countersign.app.post;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/** An inbox on a loopback port, whose answers a test gives. */
final class TestInbox implements AutoCloseable {
  final List<byte[]> received = new CopyOnWriteArrayList<>();
  volatile Function<byte[], PeerInbox.Answer> answers;
  private final HttpServer server;

  TestInbox(Function<byte[], PeerInbox.Answer> first) throws IOException {
    answers = first;
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            byte[] line = exchange.getRequestBody().readAllBytes();
            received.add(line);
            PeerInbox.Answer answer = answers.apply(line);
            if (answer.refusal() != null) {
              exchange.getResponseHeaders().set(PeerInbox.REFUSAL, answer.refusal());
            }
            exchange.sendResponseHeaders(answer.status(), -1);
          }
        });
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + PeerInbox.PATH;
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
