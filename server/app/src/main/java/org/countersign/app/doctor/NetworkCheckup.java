package org.countersign.app.doctor;

import jakarta.inject.Inject;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.people.Caller;
import org.countersign.core.doctor.Check;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.egress.UpstreamProxy;

/** The company's proxy and authorities. What lies behind them is tried with the providers. */
@Service
final class NetworkCheckup implements Checkup {
  private static final int DIAL_MILLIS = 10_000;
  private static final Duration NOTICE = Duration.ofDays(30);

  private final CompanyNetwork network;
  private final Clock clock;

  @Inject
  NetworkCheckup(CompanyNetwork network, Clock clock) {
    this.network = network;
    this.clock = clock;
  }

  @Override
  public String subject() {
    return "network";
  }

  @Override
  public boolean hasFixedNames() {
    return true;
  }

  @Override
  public List<Check> run(Caller operator) {
    return Stream.concat(
            Stream.ofNullable(network.proxy()).map(NetworkCheckup::dial),
            network.authorities().stream().map(this::validity))
        .toList();
  }

  private static Check dial(UpstreamProxy proxy) {
    try (Socket socket = new Socket(Proxy.NO_PROXY)) {
      socket.connect(
          new InetSocketAddress(proxy.address().host().toString(), proxy.address().port()),
          DIAL_MILLIS);
      return Check.pass("proxy", "The proxy at %s takes connections.".formatted(proxy));
    } catch (IOException e) {
      return Check.fail(
          "proxy",
          "The proxy at %s takes no connection: %s.".formatted(proxy, e.getMessage()),
          "Check that it is up, and its line in network.conf.");
    }
  }

  private Check validity(X509Certificate authority) {
    String name = "authority";
    Instant now = clock.instant();
    Instant start = authority.getNotBefore().toInstant();
    Instant end = authority.getNotAfter().toInstant();
    String span =
        "%s is valid from %s to %s."
            .formatted(authority.getSubjectX500Principal().getName(), start, end);
    String renew =
        "Put its current certificate into the file that network.conf names, and restart.";
    if (now.isBefore(start) || now.isAfter(end)) {
      return Check.fail(name, span, renew);
    }
    return now.plus(NOTICE).isAfter(end) ? Check.warn(name, span, renew) : Check.pass(name, span);
  }
}
