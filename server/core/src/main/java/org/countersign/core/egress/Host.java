package org.countersign.core.egress;

import java.net.IDN;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A host name or an address, in one spelling, so that equal hosts compare equal.
 *
 * @param text lower case, without a trailing dot; an IPv6 address has its brackets
 * @param address set if the host is an address
 */
public record Host(String text, @Nullable InetAddress address) {
  private static final int LONGEST = 253;
  private static final Pattern NAME = Pattern.compile("[a-z0-9_-]{1,63}(\\.[a-z0-9_-]{1,63})*");
  private static final Pattern ENDS_IN_NUMBER = Pattern.compile("(.*\\.)?([0-9]+|0x[0-9a-f]*)");
  private static final Pattern IPV6 = Pattern.compile("\\[[0-9a-f:.]+]");
  private static final Pattern ZERO_GROUPS = Pattern.compile("(^|:)0(:0)+(:|$)");

  static Optional<Host> parse(String written) {
    if (written.length() > LONGEST + 1) {
      return Optional.empty();
    }
    try {
      String lower = written.toLowerCase(Locale.ROOT);
      if (IPV6.matcher(lower).matches()) {
        return Optional.of(of(Inet6Address.ofLiteral(lower)));
      }
      String name = IDN.toASCII(lower).replaceFirst("\\.\\z", "");
      if (!NAME.matcher(name).matches()) {
        return Optional.empty();
      }
      // The C library reads 2130706433, 0x7f.1 and 0177.0.0.1 as addresses, so they are not names.
      return Optional.of(
          ENDS_IN_NUMBER.matcher(name).matches()
              ? of(Inet4Address.ofPosixLiteral(name))
              : new Host(name, null));
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  static Host of(InetAddress address) {
    String text = address.getHostAddress();
    return new Host(
        address instanceof Inet6Address
            ? "[" + ZERO_GROUPS.matcher(text).replaceFirst("::") + "]"
            : text,
        address);
  }

  /** Whether every TLS client names it. None names an address, and Java no name without a dot. */
  public boolean isNamedInTls() {
    return address == null && text.contains(".");
  }

  /** Whether this name, in ASCII, is a spelling of it. */
  public boolean isCalled(String name) {
    return name.chars().allMatch(c -> c < 128)
        && parse(name.contains(":") && !name.startsWith("[") ? "[" + name + "]" : name)
            .filter(other -> other.equals(this) || (other.isLocalhost() && isLocalhost()))
            .isPresent();
  }

  /** Whether this is {@code localhost} or 127.0.0.1, which stand for each other. */
  boolean isLocalhost() {
    return text.equals("localhost") || text.equals("127.0.0.1");
  }

  @Override
  public String toString() {
    return text;
  }
}
