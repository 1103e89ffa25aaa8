package org.countersign.gateway;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.security.cert.CertificateException;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.countersign.core.egress.EgressDecision.Allow;
import org.countersign.core.egress.Target;

/** Connects to the addresses that a decision checked. It cannot look a name up. */
final class Dialer {
  private static final int CONNECT_MILLIS = 10_000;
  private static final int HANDSHAKE_MILLIS = 30_000;

  private final OpenSockets sockets;
  private final Supplier<SSLContext> tls;

  Dialer(OpenSockets sockets, Supplier<SSLContext> tls) {
    this.sockets = sockets;
    this.tls = tls;
  }

  Connection plain(Allow allow) throws IOException {
    Socket socket = connect(allow);
    return connection(socket, socket);
  }

  /** Verifies that the certificate is trusted and names the target. */
  Connection withTls(Allow allow, Target target) throws IOException {
    SSLContext context = tls.get();
    Socket socket = connect(allow);
    try {
      String name = target.host().text().replaceAll("[\\[\\]]", "");
      SSLSocket secured =
          (SSLSocket) context.getSocketFactory().createSocket(socket, name, target.port(), true);
      SSLParameters parameters = secured.getSSLParameters();
      parameters.setEndpointIdentificationAlgorithm("HTTPS");
      secured.setSSLParameters(parameters);
      secured.setSoTimeout(HANDSHAKE_MILLIS);
      secured.startHandshake();
      secured.setSoTimeout(0);
      return connection(secured, socket);
    } catch (IOException e) {
      sockets.close(socket);
      throw e;
    }
  }

  /** Why a host could not be reached, to end a sentence with. */
  static String cause(IOException failure) {
    if (failure instanceof SocketTimeoutException) {
      return "it did not answer in time";
    }
    if (failure.getCause() instanceof CertificateException) {
      Throwable root = failure;
      while (root.getCause() != null) {
        root = root.getCause();
      }
      return "its certificate was not accepted (%s); the gateway trusts the server JDK's cacerts"
          .formatted(root.getMessage());
    }
    String detail = failure.getMessage() == null ? "the connection ended" : failure.getMessage();
    return failure instanceof SSLException ? "TLS failed (" + detail + ")" : detail;
  }

  private Socket connect(Allow allow) throws IOException {
    IOException first = null;
    for (InetSocketAddress address : allow.checked()) {
      Socket socket = new Socket(Proxy.NO_PROXY);
      sockets.add(socket);
      try {
        socket.setTcpNoDelay(true);
        socket.setKeepAlive(true);
        socket.connect(address, CONNECT_MILLIS);
        return socket;
      } catch (IOException e) {
        sockets.close(socket);
        first = first == null ? e : first;
      }
    }
    throw first == null ? new ConnectException("it has no address") : first;
  }

  // Closing a TLS socket may wait for the other side, so a cut closes the one below it.
  private Connection connection(Socket socket, Socket below) throws IOException {
    return new Connection(
        socket.getInputStream(),
        socket.getOutputStream(),
        socket::shutdownOutput,
        () -> sockets.close(below));
  }
}
