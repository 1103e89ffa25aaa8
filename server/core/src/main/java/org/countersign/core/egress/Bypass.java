package org.countersign.core.egress;

import java.net.InetAddress;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** One entry of {@code no_proxy}, spelled as in the variable of that name. */
sealed interface Bypass {
  boolean covers(Target target);

  static Optional<Bypass> parse(String entry) {
    if (entry.equals("*")) {
      return Optional.of(new Everything());
    }
    if (entry.contains("/")) {
      try {
        return Optional.of(new Range(AddressRange.parse(entry)));
      } catch (IllegalArgumentException e) {
        return Optional.empty();
      }
    }
    // The last group of a bare IPv6 address is not a port.
    return Host.parse("[" + entry + "]")
        .<Bypass>map(host -> new Domain(host, null))
        .or(() -> domain(entry.replaceFirst("^\\*?\\.", "")));
  }

  private static Optional<Bypass> domain(String authority) {
    Matcher parts = Target.AUTHORITY.matcher(authority);
    boolean hasPort = parts.matches() && parts.group(2) != null;
    return Target.parse(authority, 80)
        .map(target -> new Domain(target.host(), hasPort ? target.port() : null));
  }

  /** The hosts among these entries, for a program that knows neither ports nor ranges. */
  static List<String> hosts(List<Bypass> entries) {
    return entries.stream()
        .filter(Domain.class::isInstance)
        .map(entry -> ((Domain) entry).host().text())
        .toList();
  }

  /** {@code *}. */
  record Everything() implements Bypass {
    @Override
    public boolean covers(Target target) {
      return true;
    }
  }

  /** Covers a host that is written as an address. No name is looked up for it. */
  record Range(AddressRange addresses) implements Bypass {
    @Override
    public boolean covers(Target target) {
      InetAddress address = target.host().address();
      return address != null && addresses.holds(address.getAddress());
    }
  }

  /** An address, or a name with its subdomains. */
  record Domain(Host host, @Nullable Integer port) implements Bypass {
    @Override
    public boolean covers(Target target) {
      return (port == null || port == target.port())
          && (target.host().equals(host) || target.host().text().endsWith("." + host));
    }
  }
}
