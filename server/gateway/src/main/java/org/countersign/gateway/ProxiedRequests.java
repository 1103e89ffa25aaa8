package org.countersign.gateway;

import java.net.HttpURLConnection;
import java.net.URL;
import java.util.Optional;
import org.countersign.core.egress.EgressDecision.Allow;
import org.countersign.core.egress.Target;

/** The server's own requests, through the company's proxy if there is one. */
public final class ProxiedRequests implements AutoCloseable {
  private final Uplink uplink;
  private final OpenSockets sockets = new OpenSockets();

  ProxiedRequests(Uplink uplink) {
    this.uplink = uplink;
  }

  /**
   * A request that is not yet sent. It goes where the decision on its target says, and nowhere
   * else.
   */
  public HttpURLConnection open(URL url, Target target, Allow route) {
    return new ProxiedRequest(url, target, route, sockets, uplink);
  }

  /** For a host that the operator named: its request, or none if it is to be reached directly. */
  public Optional<HttpURLConnection> open(URL url) {
    Target target = Target.ofUrl(url.toString()).orElse(null);
    if (target == null || uplink.proxy() == null) {
      return Optional.empty();
    }
    return uplink.decide(target, true) instanceof Allow allow && allow.isProxied()
        ? Optional.of(open(url, target, allow))
        : Optional.empty();
  }

  @Override
  public void close() {
    sockets.close();
  }
}
