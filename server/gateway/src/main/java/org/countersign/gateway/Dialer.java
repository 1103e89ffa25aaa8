package org.countersign.gateway;

import io.netty.handler.codec.http.HttpMethod;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.countersign.core.egress.EgressDecision;
import org.countersign.core.egress.EgressDecision.Allow;
import org.countersign.core.egress.EgressRules;
import org.countersign.core.egress.Target;

/** Connects as a decision says: to the addresses that it checked, or through the proxy. */
final class Dialer {
  private static final int CONNECT_MILLIS = 10_000;
  private static final int HANDSHAKE_MILLIS = 30_000;

  private final OpenSockets sockets;
  private final Uplink uplink;
  private final int silenceMillis;

  /** No pause ends its connections. */
  Dialer(OpenSockets sockets, Uplink uplink) {
    this(sockets, uplink, 0);
  }

  Dialer(OpenSockets sockets, Uplink uplink, int silenceMillis) {
    this.sockets = sockets;
    this.uplink = uplink;
    this.silenceMillis = silenceMillis;
  }

  EgressDecision decide(EgressRules rules, Target target) {
    return rules.decide(target, uplink.resolver(), uplink.proxy());
  }

  /** For a provider or a repository. */
  EgressDecision decideService(Target target, boolean permitted) {
    return uplink.decide(target, permitted);
  }

  Connection tunnel(Allow allow) throws IOException {
    Socket socket = reach(allow);
    return connection(socket, socket);
  }

  Origin request(Allow allow, Target target, boolean tls, HttpMethod method) throws IOException {
    return request(allow, target, tls, method, UnaryOperator.identity());
  }

  Origin request(
      Allow allow, Target target, boolean tls, HttpMethod method, UnaryOperator<Connection> counted)
      throws IOException {
    return tls
        ? new Origin(counted.apply(withTls(allow, target)), method, null)
        : plainRequest(allow, target, method, counted);
  }

  Origin plainRequest(
      Allow allow, Target target, HttpMethod method, UnaryOperator<Connection> counted)
      throws IOException {
    // A proxy forwards by the URL's host, so only a tunnel can hold it to a checked address.
    if (!allow.askProxyFor().contains(target)) {
      return new Origin(counted.apply(tunnel(allow)), method, null);
    }
    Socket socket = reachProxy();
    return new Origin(
        counted.apply(connection(socket, socket)), method, new Forwarding(upstream(), target));
  }

  /** Verifies that the certificate is trusted and names the target. */
  private Connection withTls(Allow allow, Target target) throws IOException {
    SSLContext context = uplink.tls();
    Socket socket = reach(allow);
    try {
      String name = target.host().text().replaceAll("[\\[\\]]", "");
      SSLSocket secured =
          (SSLSocket) context.getSocketFactory().createSocket(socket, name, target.port(), true);
      SSLParameters parameters = secured.getSSLParameters();
      parameters.setEndpointIdentificationAlgorithm("HTTPS");
      secured.setSSLParameters(parameters);
      secured.setSoTimeout(HANDSHAKE_MILLIS);
      secured.startHandshake();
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
    if (failure.getCause() instanceof CertificateException refused) {
      return "its certificate was not accepted (%s); ca_bundle in network.conf adds an authority"
          .formatted(refused.getMessage());
    }
    String detail = failure.getMessage() == null ? "the connection ended" : failure.getMessage();
    return failure instanceof SSLException ? "TLS failed (" + detail + ")" : detail;
  }

  private Socket reach(Allow allow) throws IOException {
    return allow.isProxied()
        ? first(allow.askProxyFor(), this::throughProxy)
        : first(allow.checked(), this::connect);
  }

  private Socket throughProxy(Target target) throws IOException {
    Socket socket = reachProxy();
    try {
      socket.setSoTimeout(HANDSHAKE_MILLIS);
      upstream().tunnel(socket, target);
      return socket;
    } catch (IOException e) {
      sockets.close(socket);
      throw e;
    }
  }

  private Socket reachProxy() throws IOException {
    Target proxy = upstream().proxy().address();
    try {
      return first(
          EgressRules.decideProvider(proxy, uplink.resolver(), null) instanceof Allow allow
              ? allow.checked()
              : List.of(),
          this::connect);
    } catch (IOException e) {
      throw upstream().failure("is out of reach (%s)".formatted(cause(e)));
    }
  }

  private Upstream upstream() {
    return new Upstream(Objects.requireNonNull(uplink.proxy()));
  }

  private interface Attempt<T> {
    Socket at(T place) throws IOException;
  }

  private static <T> Socket first(List<T> places, Attempt<T> attempt) throws IOException {
    IOException first = null;
    for (T place : places) {
      try {
        return attempt.at(place);
      } catch (IOException e) {
        first = first == null ? e : first;
      }
    }
    throw first == null ? new ConnectException("it has no address") : first;
  }

  private Socket connect(InetSocketAddress address) throws IOException {
    Socket socket = new Socket(Proxy.NO_PROXY);
    sockets.add(socket);
    try {
      socket.setTcpNoDelay(true);
      socket.setKeepAlive(true);
      socket.connect(address, CONNECT_MILLIS);
      return socket;
    } catch (IOException e) {
      sockets.close(socket);
      throw e;
    }
  }

  // Closing a TLS socket may wait for the other side, so a cut closes the one below it.
  private Connection connection(Socket socket, Socket below) throws IOException {
    socket.setSoTimeout(silenceMillis);
    return new Connection(
        socket.getInputStream(),
        socket.getOutputStream(),
        socket::shutdownOutput,
        () -> sockets.close(below));
  }
}
