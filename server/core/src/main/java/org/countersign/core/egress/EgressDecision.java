package org.countersign.core.egress;

import java.net.InetSocketAddress;
import java.util.List;

/** Whether a target may be reached. Both answers carry a reason. */
public sealed interface EgressDecision {
  String reason();

  /**
   * Dial the checked addresses, in order, and no others: a second look-up could answer differently.
   *
   * @param askProxyFor if it has any, ask the company's proxy for these instead, in order
   */
  record Allow(List<InetSocketAddress> checked, List<Target> askProxyFor, String reason)
      implements EgressDecision {
    public boolean isProxied() {
      return !askProxyFor.isEmpty();
    }
  }

  /** The reason ends with what would lift the denial, where something would. */
  record Deny(Cause cause, String reason) implements EgressDecision {}

  /** Why a target is denied. */
  enum Cause {
    NOT_LISTED,
    INTERNAL_ADDRESS,
    UNKNOWN_NAME
  }
}
