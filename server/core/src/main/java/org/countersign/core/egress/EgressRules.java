package org.countersign.core.egress;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.countersign.core.Refusal;
import org.countersign.core.egress.EgressDecision.Allow;
import org.countersign.core.egress.EgressDecision.Cause;
import org.countersign.core.egress.EgressDecision.Deny;
import org.jspecify.annotations.Nullable;

/** The hosts that one run may reach, and the decision on each request. */
public final class EgressRules {
  private static final InetAddress LOOPBACK_4 = InetAddress.ofLiteral("127.0.0.1");
  private static final InetAddress LOOPBACK_6 = InetAddress.ofLiteral("::1");
  private static final Set<String> METADATA_NAMES =
      Set.of("metadata.google.internal", "metadata.goog", "instance-data.ec2.internal");

  private final List<HostPattern> patterns;
  private final List<HostPattern> permits;

  /** What the name alone says. */
  public record Judgement(boolean allowed, String reason) {}

  private EgressRules(List<HostPattern> patterns, List<HostPattern> permits) {
    this.patterns = patterns;
    this.permits = permits;
  }

  /**
   * Reads a list of patterns.
   *
   * @param namedByOperator whether an exact entry may permit an internal service
   * @throws Refusal if a pattern cannot be read
   */
  public static EgressRules of(List<String> patterns, boolean namedByOperator) {
    List<HostPattern> rules = patterns.stream().map(HostPattern::parse).toList();
    return new EgressRules(
        rules, namedByOperator ? rules.stream().filter(HostPattern::isExact).toList() : List.of());
  }

  /**
   * A host must be listed to be reached. An internal one must be listed exactly, and permitted too.
   */
  public static EgressRules of(List<String> patterns, Permits permits) {
    return new EgressRules(patterns.stream().map(HostPattern::parse).toList(), permits.patterns());
  }

  /**
   * The decision on the one service of a provider, a repository or the like, which a tenant may
   * have named.
   */
  public static EgressDecision decideService(
      Target service, boolean permitted, Resolver resolver, @Nullable UpstreamProxy proxy) {
    return permitted
        ? decideProvider(service, resolver, proxy)
        : of(List.of(service.toString()), Permits.NONE).decide(service, resolver, proxy);
  }

  /** The decision on a provider that the operator named: whatever it resolves to is permitted. */
  public static EgressDecision decideProvider(
      Target provider, Resolver resolver, @Nullable UpstreamProxy proxy) {
    List<InetAddress> addresses = addressesOf(provider.host(), resolver);
    String reason = provider + " is the bot's provider.";
    if (proxy != null
        && proxy.carries(provider)
        && addresses.stream().allMatch(address -> AddressKind.of(address).isRouted())) {
      return new Allow(List.of(), List.of(provider), reason);
    }
    return addresses.isEmpty() ? unknown(provider) : allow(addresses, provider, reason);
  }

  /** The ports of the server's own 127.0.0.1 that are permitted, in ascending order. */
  public List<Integer> loopbackPorts() {
    return patterns.stream()
        .filter(pattern -> pattern.host().isLocalhost())
        .flatMap(pattern ->
            pattern.ports().stream()
                .filter(port -> !permitsFor(new Target(pattern.host(), port)).isEmpty()))
        .distinct()
        .sorted()
        .toList();
  }

  /**
   * Judges an http or https URL, or {@code host[:port]}, without looking anything up.
   *
   * @throws Refusal if it names no host
   */
  public Judgement judgeName(String url) {
    String text = url.strip();
    Target target =
        Target.ofUrl(text.contains("://") ? text : "https://" + text)
            .orElseThrow(() ->
                Refusal.badInput(
                    "bad-url",
                    "That is not an http or https URL with a valid host and port.",
                    "Write it as in https://repo.example.org/path, or as host:port."));
    return denialByName(target)
        .map(denial -> new Judgement(false, denial.reason()))
        .orElseGet(() -> new Judgement(true, listed(target)));
  }

  /** Decides on a request. A name that is not listed is never looked up: a query carries data. */
  public EgressDecision decide(Target target, Resolver resolver) {
    return decide(target, resolver, null);
  }

  /**
   * The same, behind a proxy. The proxy is given a name only if the operator wrote that very name,
   * and the server finds nothing wrong with it. Otherwise it is given the checked addresses.
   */
  public EgressDecision decide(Target target, Resolver resolver, @Nullable UpstreamProxy proxy) {
    boolean proxied = proxy != null && proxy.carries(target);
    Optional<Deny> denial = denialByName(target);
    if (denial.isPresent()) {
      return denial.get();
    }
    if (target.host().address() != null || target.host().isLocalhost()) {
      List<InetAddress> named =
          rulesFor(target).stream()
              .flatMap(rule -> addressesOf(rule.host(), resolver).stream())
              .distinct()
              .toList();
      return proxied ? byName(target) : allow(named, target, listed(target));
    }
    List<InetAddress> addresses = resolver.resolve(target.host().text());
    boolean written = !permitsFor(target).isEmpty();
    if (addresses.isEmpty()) {
      if (!proxied) {
        return unknown(target);
      }
      return written ? byName(target) : unchecked(target);
    }
    boolean privatePermitted = permitsFor(target).stream().anyMatch(HostPattern::hasPort);
    List<InetAddress> admitted =
        addresses.stream().filter(address -> admits(address, privatePermitted)).toList();
    if (admitted.isEmpty()) {
      return resolvesInside(target, addresses.getFirst());
    }
    if (!proxied) {
      return allow(admitted, target, listed(target));
    }
    return written && admitted.equals(addresses)
        ? byName(target)
        : new Allow(
            List.of(),
            admitted.stream().map(address -> new Target(Host.of(address), target.port())).toList(),
            listed(target));
  }

  private Allow byName(Target target) {
    return new Allow(List.of(), List.of(target), listed(target));
  }

  private Deny unchecked(Target target) {
    if (rulesFor(target).stream().anyMatch(HostPattern::isExact)) {
      return new Deny(
          Cause.UNKNOWN_NAME,
          "The server cannot resolve %s to check its address, and leaves only a permitted name to the proxy.%s"
              .formatted(target.host(), permit(target)));
    }
    return new Deny(
        Cause.UNKNOWN_NAME,
        "The server cannot resolve %s to check its address, and a wildcard leaves no name to the"
                .formatted(target.host())
            + " proxy. To allow it, add %s to network in the team file."
                .formatted(HostPattern.admitting(target)));
  }

  private static boolean admits(InetAddress address, boolean privatePermitted) {
    AddressKind kind = AddressKind.of(address);
    return kind == AddressKind.PUBLIC || (kind == AddressKind.PRIVATE && privatePermitted);
  }

  private Optional<Deny> denialByName(Target target) {
    List<HostPattern> rules = rulesFor(target);
    AddressKind kind = kindByName(target.host());
    boolean isAddress = target.host().address() != null || target.host().isLocalhost();
    if (kind == AddressKind.PUBLIC) {
      return rules.isEmpty() ? Optional.of(notListed(target)) : Optional.empty();
    }
    if (isAddress && !permitsFor(target).isEmpty()) {
      return Optional.empty();
    }
    boolean couldBeService = kind == AddressKind.PRIVATE || kind == AddressKind.LOOPBACK;
    return Optional.of(
        new Deny(
            Cause.INTERNAL_ADDRESS,
            "%s is %s, which the operator has not permitted.%s"
                .formatted(
                    target,
                    kind.description(),
                    isAddress && couldBeService ? permit(target) : "")));
  }

  static AddressKind kindByName(Host host) {
    InetAddress address = host.address();
    if (address != null) {
      return AddressKind.of(address);
    }
    if (host.isLocalhost() || host.text().endsWith(".localhost")) {
      return AddressKind.LOOPBACK;
    }
    return METADATA_NAMES.contains(host.text()) ? AddressKind.METADATA : AddressKind.PUBLIC;
  }

  private Deny notListed(Target target) {
    String nearMiss =
        patterns.stream()
            .flatMap(pattern -> nearMiss(pattern, target.host()).stream())
            .findFirst()
            .orElse("");
    return new Deny(
        Cause.NOT_LISTED,
        "%s is not on the list of allowed hosts.%s To allow it, add %s to network in the team file."
            .formatted(target, nearMiss, HostPattern.admitting(target)));
  }

  private static Optional<String> nearMiss(HostPattern pattern, Host asked) {
    if (pattern.matchesHost(asked)) {
      return Optional.of(
          " The rule %s covers only %s."
              .formatted(pattern, pattern.hasPort() ? "that port" : "ports 80 and 443"));
    }
    if (pattern.coversSubdomains() && pattern.host().equals(asked)) {
      return Optional.of(" The rule %s covers only subdomains.".formatted(pattern));
    }
    if (!pattern.coversSubdomains() && asked.text().endsWith("." + pattern.host())) {
      return Optional.of(
          " The rule %s does not cover subdomains, as *.%s would.".formatted(pattern, pattern));
    }
    return Optional.empty();
  }

  private static Deny resolvesInside(Target target, InetAddress address) {
    AddressKind kind = AddressKind.of(address);
    String remedy =
        switch (kind) {
          case PRIVATE -> permit(target);
          case LOOPBACK -> permit(new Target(Host.of(address), target.port()));
          default -> " No host name may lead there.";
        };
    return new Deny(
        Cause.INTERNAL_ADDRESS,
        "%s resolves to %s, %s.%s".formatted(target, Host.of(address), kind.description(), remedy));
  }

  private static String permit(Target target) {
    return " The operator permits an internal service by adding exactly %s, with the port, to"
            .formatted(target)
        + " network in the team file and applying it, or with `countersign permit add`.";
  }

  private static Deny unknown(Target target) {
    return new Deny(
        Cause.UNKNOWN_NAME,
        "The server cannot resolve %s. Check the name, and the server's DNS."
            .formatted(target.host()));
  }

  private static Allow allow(List<InetAddress> addresses, Target target, String reason) {
    return new Allow(
        addresses.stream().map(address -> new InetSocketAddress(address, target.port())).toList(),
        List.of(),
        reason);
  }

  private static List<InetAddress> addressesOf(Host host, Resolver resolver) {
    InetAddress address = host.address();
    if (address != null) {
      return List.of(address);
    }
    return host.isLocalhost() ? List.of(LOOPBACK_4, LOOPBACK_6) : resolver.resolve(host.text());
  }

  private String listed(Target target) {
    return "%s is allowed by the rule %s.".formatted(target, rulesFor(target).getFirst());
  }

  private List<HostPattern> rulesFor(Target target) {
    return patterns.stream().filter(pattern -> pattern.matches(target)).toList();
  }

  /** A wildcard never leads inside, not even to a permitted service. */
  private List<HostPattern> permitsFor(Target target) {
    return rulesFor(target).stream().anyMatch(HostPattern::isExact)
        ? permits.stream().filter(permit -> permit.matches(target)).toList()
        : List.of();
  }

  @Override
  public String toString() {
    return patterns.toString();
  }
}
