package org.countersign.core.egress;

import java.math.BigInteger;
import java.net.InetAddress;
import java.util.Arrays;
import java.util.List;

/** What an address leads to. The first kind whose ranges hold the address applies. */
enum AddressKind {
  METADATA(
      "a cloud metadata address",
      "169.254.169.254/32",
      "169.254.170.2/32",
      "100.100.100.200/32",
      "168.63.129.16/32",
      "192.0.0.192/32",
      "fd00:ec2::/32",
      "fd20:ce::254/128"),
  LOOPBACK("a loopback address", "127.0.0.0/8", "::1/128"),
  UNSPECIFIED("an unspecified address", "0.0.0.0/8", "::/128"),
  LINK_LOCAL("a link-local address", "169.254.0.0/16", "fe80::/10"),
  MULTICAST("a multicast address", "224.0.0.0/4", "ff00::/8"),
  PRIVATE(
      "a private address",
      "10.0.0.0/8",
      "172.16.0.0/12",
      "192.168.0.0/16",
      "100.64.0.0/10",
      "198.18.0.0/15",
      "fc00::/7",
      "fec0::/10"),
  /** Includes Teredo, whose far end cannot be told from the address. */
  RESERVED("a reserved address", "192.0.0.0/24", "240.0.0.0/4", "2001::/32"),
  PUBLIC("a public address", "0.0.0.0/0", "2000::/3");

  /** Mapped, translated and NAT64 addresses end in an IPv4 address. */
  private static final List<String> IPV4_SUFFIX_PREFIXES =
      List.of(
          "ffff" /* ::ffff:0:0/96 */,
          "ffff0000" /* ::ffff:0:0:0/96 */,
          "64ff9b0000000000000000" /* 64:ff9b::/96 */);

  private static final AddressRange SIX_TO_FOUR = AddressRange.parse("2002::/16");

  private final String description;

  @SuppressWarnings("ImmutableEnumChecker") // Stream.toList is unmodifiable.
  private final List<AddressRange> ranges;

  AddressKind(String description, String... ranges) {
    this.description = description;
    this.ranges = Arrays.stream(ranges).map(AddressRange::parse).toList();
  }

  static AddressKind of(InetAddress address) {
    byte[] bytes = unwrapped(address.getAddress());
    return Arrays.stream(values())
        .filter(kind -> kind.ranges.stream().anyMatch(range -> range.holds(bytes)))
        .findFirst()
        .orElse(RESERVED);
  }

  private static byte[] unwrapped(byte[] address) {
    if (SIX_TO_FOUR.holds(address)) {
      return Arrays.copyOfRange(address, 2, 6);
    }
    boolean endsInIpv4 =
        address.length == 16
            && IPV4_SUFFIX_PREFIXES.contains(new BigInteger(1, address, 0, 12).toString(16));
    return endsInIpv4 ? Arrays.copyOfRange(address, 12, 16) : address;
  }

  String description() {
    return description;
  }

  /** Whether it means the same host on other machines of the network. */
  boolean isRouted() {
    return this == PUBLIC || this == PRIVATE;
  }
}
