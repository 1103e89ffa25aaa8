package org.countersign.gateway;

import java.net.HttpURLConnection;
import java.net.URL;
import java.util.Optional;
import org.countersign.core.egress.EgressDecision.Allow;
import org.countersign.core.egress.Target;

/** The server's own requests to hosts that the operator named, through the company's proxy. */
public final class ProxiedRequests implements AutoCloseable {
  private final Uplink uplink;
  private final OpenSockets sockets = new OpenSockets();

  ProxiedRequests(Uplink uplink) {
    this.uplink = uplink;
  }

  /** A request that is not yet sent, or none if its host is to be reached directly. */
  public Optional<HttpURLConnection> open(URL url) {
    Target target = Target.ofUrl(url.toString()).orElse(null);
    if (target == null || uplink.proxy() == null) {
      return Optional.empty();
    }
    return new Dialer(sockets, uplink).decideNamed(target) instanceof Allow allow
            && allow.isProxied()
        ? Optional.of(new ProxiedRequest(url, target, allow, sockets, uplink))
        : Optional.empty();
  }

  @Override
  public void close() {
    sockets.close();
  }
}
