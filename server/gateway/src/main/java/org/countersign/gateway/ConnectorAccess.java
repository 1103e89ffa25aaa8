package org.countersign.gateway;

import java.net.URI;
import org.countersign.core.connector.GivenConnector;
import org.countersign.core.egress.Permits;
import org.jspecify.annotations.Nullable;

/**
 * The way to a remote connector.
 *
 * @param header that carries the key; without one, the key is a bearer token
 */
public record ConnectorAccess(
    String name, URI url, @Nullable String header, @Nullable String key, Permits permits) {
  public ConnectorAccess {
    key = key == null || key.isBlank() ? null : key.strip();
  }

  /** With what one run has of it. */
  public record OfRun(ConnectorAccess way, GivenConnector given) {}

  @Override
  public String toString() {
    return "ConnectorAccess[%s]".formatted(name);
  }
}
