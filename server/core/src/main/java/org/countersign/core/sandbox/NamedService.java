package org.countersign.core.sandbox;

import java.util.Locale;

/** A TCP service, such as a test database, that a sandbox reaches on its own loopback. */
public record NamedService(String name, String host, int port) {
  public String address() {
    return host + ":" + port;
  }

  /** What its variables start with, such as {@code COUNTERSIGN_SERVICE_TEST_DB}. */
  public String variable() {
    return "COUNTERSIGN_SERVICE_" + name.toUpperCase(Locale.ROOT).replaceAll("[^A-Z0-9]", "_");
  }

  boolean onLoopback() {
    return host.equals("localhost") || host.equals("127.0.0.1");
  }
}
