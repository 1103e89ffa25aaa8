package org.countersign.core.monitoring;

import java.net.URI;
import org.countersign.core.egress.Target;
import org.jspecify.annotations.Nullable;

/**
 * A collector or a SIEM that the operator has named.
 *
 * @param authorization the whole value of that header
 */
public record Receiver(URI url, Target target, @Nullable String authorization) {
  static final String SYSLOG = "tls";

  public boolean isSyslog() {
    return url.getScheme().equals(SYSLOG);
  }

  /** Without the path and the query, which may hold a secret. */
  @Override
  public String toString() {
    return url.getScheme() + "://" + target;
  }
}
