package org.countersign.core.egress;

import java.net.Inet4Address;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import org.countersign.core.Refusal;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** One entry of a {@code network} list: {@code host[:port]} or {@code *.domain[:port]}. */
public final class HostPattern {
  private static final List<Integer> WEB_PORTS = List.of(80, 443);

  private final Host host;
  private final boolean subdomains;
  private final @Nullable Integer port;
  private final boolean disguised;

  private HostPattern(Host host, boolean subdomains, @Nullable Integer port, boolean disguised) {
    this.host = host;
    this.subdomains = subdomains;
    this.port = port;
    this.disguised = disguised;
  }

  /**
   * Reads a pattern.
   *
   * @throws Refusal with the code {@code bad-host-pattern}
   */
  public static HostPattern parse(String written) {
    String text = written.strip();
    boolean subdomains = text.startsWith("*.");
    String authority = subdomains ? text.substring(2) : text;
    Matcher parts = Target.AUTHORITY.matcher(authority);
    Host host = parts.matches() ? Host.parse(parts.group(1)).orElse(null) : null;
    if (host == null) {
      throw unreadable(text, authority);
    }
    Integer port = parts.group(2) == null ? null : Integer.valueOf(parts.group(2));
    if (port != null && !Target.isPort(port)) {
      throw refusal(text, "has a port out of range", "Use a port from 1 to 65535.");
    }
    if (subdomains && host.address() != null) {
      throw refusal(text, "puts a wildcard before an address", "List each address by itself.");
    }
    boolean disguised =
        host.address() instanceof Inet4Address && !host.text().equals(parts.group(1));
    return new HostPattern(host, subdomains, port, disguised);
  }

  private static Refusal unreadable(String text, String authority) {
    if (text.contains("://")) {
      String hint = Target.ofUrl(text).map(HostPattern::admitting).orElse("repo.example.org");
      // A URL may hold a password, so it is not quoted.
      return Refusal.badInput(
          "bad-host-pattern",
          "A URL is not a host pattern.",
          "Write the host alone, without scheme or path: " + hint);
    }
    if (authority.contains("*")) {
      return refusal(
          text,
          "has a wildcard that is not followed by a domain, or is not at the start",
          "Name each host, or write *.example.org for a domain's subdomains.");
    }
    if (authority.contains("/")) {
      return refusal(text, "has a path or is a range", "Write one host, as in example.org:8443.");
    }
    if (authority.startsWith(".")) {
      return refusal(text, "starts with a dot", "Write *.example.org for a domain's subdomains.");
    }
    if (Host.parse("[" + authority + "]").isPresent()) {
      return refusal(text, "is an IPv6 address without brackets", "Write [" + authority + "].");
    }
    return refusal(
        text,
        "is not a host name or an address",
        "Write one host, as in example.org, example.org:8443 or *.example.org.");
  }

  private static Refusal refusal(String text, String fault, String remedy) {
    return Refusal.badInput(
        "bad-host-pattern",
        "The host pattern %s %s.".formatted(Printable.quoted(text), fault),
        remedy);
  }

  /** The pattern that a person would write to admit this target. */
  static String admitting(Target target) {
    boolean internal = target.host().address() != null || target.host().isLocalhost();
    return WEB_PORTS.contains(target.port()) && !internal
        ? target.host().text()
        : target.toString();
  }

  public boolean matches(Target target) {
    return matchesHost(target.host()) && ports().contains(target.port());
  }

  /** Whether the others admit every host and port that this does. */
  public boolean isWithin(List<HostPattern> others) {
    return ports().stream()
        .allMatch(each ->
            others.stream()
                .anyMatch(other -> other.coversHostOf(this) && other.ports().contains(each)));
  }

  /** The patterns for what both this one and any of the bounds admit. */
  public static List<String> within(String written, List<String> bounds) {
    HostPattern asked = parse(written);
    List<HostPattern> most = bounds.stream().map(HostPattern::parse).toList();
    if (asked.isWithin(most)) {
      return List.of(written);
    }
    // An exact entry with a port permits an internal address, which the wildcard did not.
    return most.stream()
        .filter(bound ->
            asked.subdomains
                && (bound.subdomains || !bound.hasPort())
                && bound.isWithin(List.of(asked)))
        .map(HostPattern::toString)
        .toList();
  }

  /** Whether some host and port is admitted by both. */
  public boolean overlaps(HostPattern other) {
    return (coversHostOf(other) || other.coversHostOf(this))
        && !Collections.disjoint(ports(), other.ports());
  }

  private boolean coversHostOf(HostPattern other) {
    return other.subdomains
        ? subdomains && (host.equals(other.host) || matchesHost(other.host))
        : matchesHost(other.host);
  }

  boolean matchesHost(Host asked) {
    if (subdomains) {
      return asked.address() == null && asked.text().endsWith("." + host.text());
    }
    return host.text().equals(asked.text()) || (host.isLocalhost() && asked.isLocalhost());
  }

  /** Whether it names one host in a spelling that a reader of the team file would recognise. */
  boolean isExact() {
    return !subdomains && !disguised;
  }

  /** Whether it is exact enough to permit an internal address: a name needs its port. */
  boolean isService() {
    return port != null || host.address() != null || host.isLocalhost();
  }

  boolean coversSubdomains() {
    return subdomains;
  }

  boolean hasPort() {
    return port != null;
  }

  Host host() {
    return host;
  }

  List<Integer> ports() {
    return port == null ? WEB_PORTS : List.of(port);
  }

  @Override
  public String toString() {
    return (subdomains ? "*." : "") + host + (port == null ? "" : ":" + port);
  }
}
