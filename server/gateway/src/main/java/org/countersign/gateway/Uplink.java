package org.countersign.gateway;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.egress.EgressDecision;
import org.countersign.core.egress.EgressRules;
import org.countersign.core.egress.Resolver;
import org.countersign.core.egress.Target;
import org.countersign.core.egress.UpstreamProxy;
import org.jspecify.annotations.Nullable;

/** The server's own way out: its DNS, the company's proxy, and the authorities that it trusts. */
public final class Uplink {
  private final CompanyNetwork network;
  private final Resolver resolver;
  private @Nullable Trust trust;

  /** Uses the machine's DNS. */
  public Uplink(CompanyNetwork network) {
    this(network, Uplink::lookUp);
  }

  public Uplink(CompanyNetwork network, Resolver resolver) {
    this.network = network;
    this.resolver = resolver;
  }

  public TrustManager trustManager() {
    return trust();
  }

  /** Resolves the service once, and says where to connect. */
  public EgressDecision decide(Target service, boolean permitted) {
    return EgressRules.decideService(service, permitted, resolver, network.proxy());
  }

  /** The same for a protocol that takes no proxy. */
  public EgressDecision decideDirect(Target service, boolean permitted) {
    return EgressRules.decideService(service, permitted, resolver, null);
  }

  /** For the server's own requests. Closing it ends those that are still open. */
  public ProxiedRequests requests() {
    return new ProxiedRequests(this);
  }

  @Nullable UpstreamProxy proxy() {
    return network.proxy();
  }

  Resolver resolver() {
    return resolver;
  }

  SSLContext tls() {
    return trust().context();
  }

  private synchronized Trust trust() {
    if (trust == null) {
      trust = new Trust(network.authorities());
    }
    return trust;
  }

  private static List<InetAddress> lookUp(String name) {
    try {
      return List.of(InetAddress.getAllByName(name));
    } catch (UnknownHostException e) {
      return List.of();
    }
  }
}
