package org.countersign.core.notify;

import org.countersign.core.Named;
import org.countersign.core.egress.Target;
import org.jspecify.annotations.Nullable;

/** An organisation's SMTP server. Its password is never shown. */
public record MailServer(String host, int port, Security security, String from, String user) {
  /** With the first two, nothing is sent unless the certificate is trusted and names the host. */
  public enum Security implements Named {
    STARTTLS(587),
    TLS(465),
    NONE(25);

    private final int usualPort;

    Security(int usualPort) {
      this.usualPort = usualPort;
    }

    public int usualPort() {
      return usualPort;
    }
  }

  /**
   * What an admin gives.
   *
   * @param server {@code host[:port]}
   * @param security STARTTLS unless given
   * @param password may be left out while server, security and user stay
   */
  public record MailServerForm(
      String server,
      @Nullable Security security,
      String from,
      @Nullable String user,
      @Nullable String password) {
    @Override
    public String toString() {
      return server;
    }
  }

  /** Without {@code server}, no mail is sent. */
  public record MailSetup(@Nullable MailServer server) {}

  public Target target() {
    return Target.parse(host, port).orElseThrow();
  }
}
