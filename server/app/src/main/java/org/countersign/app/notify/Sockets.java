package org.countersign.app.notify;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.util.List;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.countersign.core.egress.Target;

/** Connections for the protocols that take no proxy. */
public final class Sockets {
  private Sockets() {}

  /** The address carries the host's name, against which the certificate is then checked. */
  public static Socket connect(Target target, List<InetSocketAddress> checked) throws IOException {
    String name = target.host().text().replaceAll("[\\[\\]]", "");
    IOException first = null;
    for (InetSocketAddress address : checked) {
      Socket socket = new Socket(Proxy.NO_PROXY);
      try {
        socket.connect(
            new InetSocketAddress(
                InetAddress.getByAddress(name, address.getAddress().getAddress()), target.port()),
            Deadline.SILENCE_MILLIS);
        socket.setSoTimeout(Deadline.SILENCE_MILLIS);
        return socket;
      } catch (IOException e) {
        close(socket);
        first = first == null ? e : first;
      }
    }
    throw first == null ? new ConnectException() : first;
  }

  public static Socket secured(Socket socket, SSLSocketFactory tls) throws IOException {
    SSLSocket secured =
        (SSLSocket)
            tls.createSocket(socket, socket.getInetAddress().getHostName(), socket.getPort(), true);
    SSLParameters parameters = secured.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    secured.setSSLParameters(parameters);
    secured.startHandshake();
    return secured;
  }

  public static void close(Socket socket) {
    try {
      socket.close();
    } catch (IOException gone) {
      // There is nothing left to cut.
    }
  }
}
