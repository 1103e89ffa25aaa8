package org.countersign.gateway;

import org.countersign.core.egress.EgressRules;
import org.jspecify.annotations.Nullable;

/**
 * All that one run may reach. A run without a model, such as a gate's, has no key behind it.
 *
 * @param upload the most bytes that it may send to all its hosts together
 */
public record RunAccess(EgressRules hosts, @Nullable ModelAccess model, @Nullable Long upload) {
  public RunAccess(EgressRules hosts, @Nullable ModelAccess model) {
    this(hosts, model, null);
  }
}
