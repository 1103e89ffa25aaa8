package org.countersign.gateway;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ServerSocketFactory;

/** A server on loopback that follows a script for each connection. */
final class Site implements AutoCloseable {
  static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");

  final List<String> requests = new CopyOnWriteArrayList<>();
  private final ServerSocket listener;

  interface Script {
    void run(Site site, Peer peer) throws Exception;
  }

  Site(Script script) throws IOException {
    this(ServerSocketFactory.getDefault(), script);
  }

  Site(ServerSocketFactory sockets, Script script) throws IOException {
    listener = sockets.createServerSocket(0, 50, LOOPBACK);
    Thread.startVirtualThread(() -> acceptAll(script));
  }

  static Script answer(String answer) {
    return (site, peer) -> {
      site.requests.add(peer.readMessage());
      peer.send(answer);
    };
  }

  static Site answering(String answer) throws IOException {
    return new Site(answer(answer));
  }

  static int closedPort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, LOOPBACK)) {
      return socket.getLocalPort();
    }
  }

  int port() {
    return listener.getLocalPort();
  }

  String address() {
    return "127.0.0.1:" + port();
  }

  private void acceptAll(Script script) {
    try {
      while (true) {
        Socket socket = listener.accept();
        Thread.startVirtualThread(() -> serve(socket, script));
      }
    } catch (IOException _) {
      // The test has closed the site.
    }
  }

  private void serve(Socket socket, Script script) {
    try (socket) {
      script.run(
          this,
          new Peer(socket.getInputStream(), socket.getOutputStream(), socket::shutdownOutput));
    } catch (Exception _) {
      // Tests cut connections on purpose, and judge by what the bot's side sees.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
