package org.countersign.app.siem;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import org.countersign.app.notify.Deadline;
import org.countersign.app.notify.Routes;
import org.countersign.app.notify.Sockets;
import org.countersign.app.notify.Undelivered;
import org.countersign.core.egress.EgressDecision;
import org.countersign.core.egress.Target;
import org.countersign.gateway.Uplink;

/**
 * Messages of RFC 5424 over TLS, framed as RFC 5425 says. Syslog confirms nothing, so each batch
 * has a connection of its own, and counts once the receiver has read it to its end and then closed
 * it.
 *
 * @param quiet for how long the receiver must keep the connection open after the last message
 */
record Syslog(Uplink uplink, Target target, Duration patience, Duration quiet) {
  /** The facility "log audit", with the severity "informational". */
  private static final int PRIORITY = 13 * 8 + 6;

  private static final int LONGEST_ID = 32;

  void send(List<StreamedEntry> entries) throws Undelivered {
    EgressDecision.Allow route = Routes.allowed(uplink.decideDirect(target, true), target);
    try {
      SSLContext tls = SSLContext.getInstance("TLS");
      tls.init(null, new TrustManager[] {uplink.trustManager()}, null);
      Socket below = Sockets.connect(target, route.checked());
      try (var _ = new Deadline(patience, () -> Sockets.close(below))) {
        Socket socket = Sockets.secured(below, tls.getSocketFactory());
        OutputStream out = new BufferedOutputStream(socket.getOutputStream());
        for (StreamedEntry entry : entries) {
          byte[] message = message(entry).getBytes(UTF_8);
          out.write((message.length + " ").getBytes(UTF_8));
          out.write(message);
        }
        out.flush();
        requireOpen(socket);
        socket.shutdownOutput();
        socket.setSoTimeout((int) patience.toMillis());
        if (socket.getInputStream().read() >= 0) {
          throw new IOException("it does not speak syslog");
        }
      }
    } catch (IOException | GeneralSecurityException e) {
      throw Undelivered.at(target, e, false);
    }
  }

  /** A receiver that hangs up by itself must not pass for one that answers our goodbye. */
  private void requireOpen(Socket socket) throws IOException {
    socket.setSoTimeout((int) quiet.toMillis());
    try {
      throw socket.getInputStream().read() < 0
          ? new EOFException("it closed the connection early")
          : new IOException("it does not speak syslog");
    } catch (SocketTimeoutException silent) {
      // As it should be.
    }
  }

  private static String message(StreamedEntry streamed) {
    String kind = streamed.entry().kind();
    return "<"
        + PRIORITY
        + ">1 %s - countersign - %s - %s"
            .formatted(
                streamed.entry().time(),
                kind.substring(0, Math.min(kind.length(), LONGEST_ID)),
                streamed.json());
  }
}
