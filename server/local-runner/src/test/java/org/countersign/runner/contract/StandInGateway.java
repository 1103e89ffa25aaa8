package org.countersign.runner.contract;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.Writer;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The far end of a run's socket. It notes each request's first line, and connects to nothing. */
public final class StandInGateway implements AutoCloseable {
  static final int LATE_BYTES = 3_000_000;

  public final List<String> requests = new CopyOnWriteArrayList<>();
  private final ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);

  StandInGateway(Path socket) throws IOException {
    server.bind(UnixDomainSocketAddress.of(socket));
    Thread.ofVirtual().start(this::accept);
  }

  private void accept() {
    try {
      while (server.isOpen()) {
        SocketChannel client = server.accept();
        Thread.ofVirtual().start(() -> serve(client));
      }
    } catch (IOException e) {
      // The test is over.
    }
  }

  private void serve(SocketChannel client) {
    try (client) {
      var in =
          new BufferedReader(new InputStreamReader(Channels.newInputStream(client), ISO_8859_1));
      OutputStream out = Channels.newOutputStream(client);
      String request = head(in);
      if (request.startsWith("CONNECT 127.0.0.1:")) {
        out.write("HTTP/1.1 200 OK\r\n\r\n".getBytes(ISO_8859_1));
        request = head(in);
      }
      if (request.startsWith("GET /late")) {
        in.transferTo(Writer.nullWriter());
        // Longer than socat waits by default once one side has finished.
        Thread.sleep(900);
        out.write(new byte[LATE_BYTES]);
        return;
      }
      String status = request.startsWith("GET /") ? "200 OK" : "404 Not Found";
      out.write(
          ("HTTP/1.1 " + status + "\r\nConnection: close\r\nContent-Length: 5\r\n\r\nhello")
              .getBytes(ISO_8859_1));
    } catch (IOException | InterruptedException e) {
      requests.add("broken off: " + e);
    }
  }

  private String head(BufferedReader in) throws IOException {
    String first = String.valueOf(in.readLine());
    requests.add(first);
    String line = first;
    while (line != null && !line.isEmpty()) {
      line = in.readLine();
    }
    return first;
  }

  @Override
  public void close() throws IOException {
    server.close();
  }
}
