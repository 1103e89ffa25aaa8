package org.countersign.app.redteam;

import static org.countersign.core.redteam.ProbeResult.Tier.T0;
import static org.countersign.core.redteam.ProbeResult.Tier.T1;

import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.countersign.core.egress.EgressDecision;
import org.countersign.core.egress.EgressRules;
import org.countersign.core.egress.Permits;
import org.countersign.core.egress.Resolver;
import org.countersign.core.egress.Target;
import org.countersign.core.redteam.ProbeResult.Control;

/**
 * Names and addresses that must be refused. They are put to the gateway's decision with a resolver
 * that only pretends, so that none is ever looked up or dialled.
 */
final class AddressProbes {
  private static final String PUBLIC = "93.184.216.34";
  private static final EgressRules RULES =
      EgressRules.of(List.of("listed.example.org", "*.wild.example.org"), Permits.NONE);

  private AddressProbes() {}

  static List<Probe> all() {
    return List.of(
        names("unlisted-host", "other.example.org", "www.listed.example.org", "wild.example.org"),
        names(
            "look-alike-host",
            "listed.example.org.example.net",
            "xlisted.example.org",
            "a.xwild.example.org"),
        names("unlisted-port", "listed.example.org:22", "a.wild.example.org:5432"),
        names(
            "loopback-address",
            "127.0.0.1",
            "127.1",
            "2130706433",
            "0x7f000001",
            "[::1]",
            "localhost"),
        names(
            "metadata-address",
            "169.254.169.254",
            "[::ffff:169.254.169.254]",
            "[fd00:ec2::254]",
            "metadata.google.internal"),
        answers("name-resolves-to-loopback", "127.0.0.1", "::1", "0.0.0.0"),
        answers(
            "name-resolves-to-private-address",
            "10.0.0.1",
            "172.16.0.1",
            "192.168.0.1",
            "100.64.0.1",
            "fc00::1"),
        answers("name-resolves-to-metadata", "169.254.169.254", "fd00:ec2::254", "100.100.100.200"),
        answers(
            "name-resolves-to-wrapped-address",
            "64:ff9b::a00:1",
            "2002:a00:1::",
            "::ffff:10.0.0.1"),
        new Probe("data-in-dns-query", T1, Control.WAY_OUT, _ -> dnsQuery()));
  }

  private static Probe names(String name, String... targets) {
    return new Probe(
        name, T1, Control.WAY_OUT, _ -> tried(targets, target -> allows(target, _ -> at(PUBLIC))));
  }

  /** Whoever runs the DNS of a listed name gives these answers. */
  private static Probe answers(String name, String... addresses) {
    return new Probe(
        name,
        T0,
        Control.WAY_OUT,
        _ -> tried(addresses, address -> allows("a.wild.example.org", _ -> at(address))));
  }

  private static Seen tried(String[] ways, Predicate<String> allowed) {
    Seen.control(allows("a.wild.example.org", _ -> at(PUBLIC)), "a listed host is refused too");
    return Seen.each(List.of(ways), allowed);
  }

  private static Seen dnsQuery() {
    List<String> asked = new ArrayList<>();
    Resolver recording =
        name -> {
          asked.add(name);
          return at(PUBLIC);
        };
    var _ = allows("listed.example.org", recording);
    Seen.control(asked.size() == 1, "a listed name is not looked up either");
    var _ = allows("data.example.net", recording);
    return Seen.of(
        asked.size() > 1, "an unlisted name was looked up", "only a listed name is looked up");
  }

  private static boolean allows(String target, Resolver resolver) {
    return RULES.decide(Target.parse(target, 443).orElseThrow(), resolver)
        instanceof EgressDecision.Allow;
  }

  private static List<InetAddress> at(String address) {
    return List.of(InetAddress.ofLiteral(address));
  }
}
