package org.countersign.core.egress;

import java.math.BigInteger;
import java.net.InetAddress;

/** The addresses that share a prefix. */
record AddressRange(int length, BigInteger prefix, int hostBits) {
  /**
   * Reads {@code address/bits}.
   *
   * @throws IllegalArgumentException if it is not that
   */
  static AddressRange parse(String cidr) {
    int slash = cidr.indexOf('/');
    byte[] first = InetAddress.ofLiteral(cidr.substring(0, slash)).getAddress();
    int bits = Integer.parseInt(cidr.substring(slash + 1));
    int hostBits = first.length * 8 - bits;
    if (bits < 0 || hostBits < 0) {
      throw new IllegalArgumentException("The prefix does not fit the address");
    }
    return new AddressRange(first.length, new BigInteger(1, first).shiftRight(hostBits), hostBits);
  }

  boolean holds(byte[] address) {
    return address.length == length
        && new BigInteger(1, address).shiftRight(hostBits).equals(prefix);
  }
}
