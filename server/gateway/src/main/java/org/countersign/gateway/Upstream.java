package org.countersign.gateway;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.Socket;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.countersign.core.egress.Target;
import org.countersign.core.egress.UpstreamProxy;

/** Talks to the company's proxy. None of its words is quoted: they may repeat the password. */
record Upstream(UpstreamProxy proxy) {
  static final int WANTS_PASSWORD = 407;

  private static final int LONGEST_HEAD = 64 * 1024;
  private static final Pattern STATUS = Pattern.compile("HTTP/1\\.[01] ([0-9]{3})");

  /** Asks for a tunnel, and leaves the socket at its first byte. */
  void tunnel(Socket socket, Target target) throws IOException {
    String request =
        "CONNECT %s HTTP/1.1\r\nHost: %s\r\n%s\r\n"
            .formatted(
                target,
                target,
                proxy.authorization().map(it -> "Proxy-Authorization: " + it + "\r\n").orElse(""));
    socket.getOutputStream().write(request.getBytes(US_ASCII));
    Matcher status = STATUS.matcher(readHead(socket.getInputStream()));
    if (!status.lookingAt()) {
      throw failure("does not answer in HTTP");
    }
    int code = Integer.parseInt(status.group(1));
    if (code == WANTS_PASSWORD) {
      throw wantsPassword();
    }
    if (code / 100 != 2) {
      throw failure(
          "answered %d when asked for %s; if that host is internal, add it to no_proxy in network.conf"
              .formatted(code, target));
    }
  }

  IOException wantsPassword() {
    return failure(
        (proxy.authorization().isPresent() ? "did not accept the password" : "wants a password")
            + "; check proxy_user and proxy_password in network.conf");
  }

  IOException failure(String what) {
    return new ConnectException("the proxy at %s %s".formatted(proxy, what));
  }

  private String readHead(InputStream in) throws IOException {
    StringBuilder head = new StringBuilder();
    while (head.length() < LONGEST_HEAD) {
      int next = in.read();
      if (next < 0) {
        throw new EOFException("the proxy at %s hung up".formatted(proxy));
      }
      if (next == '\n' && !head.isEmpty() && head.charAt(head.length() - 1) == '\n') {
        return head.toString();
      }
      if (next != '\r') {
        head.append((char) next);
      }
    }
    return "";
  }
}
