package org.countersign.app.gateway;

import java.net.InetAddress;

/** The address at which other pods reach this one. */
public final class PodAddress {
  private static final String VARIABLE = "COUNTERSIGN_POD_IP";

  private PodAddress() {}

  /** Loopback, unless the environment names another. */
  public static InetAddress own() {
    return InetAddress.ofLiteral(System.getenv().getOrDefault(VARIABLE, "127.0.0.1"));
  }
}
