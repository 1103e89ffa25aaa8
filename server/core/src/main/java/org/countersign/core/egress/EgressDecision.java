package org.countersign.core.egress;

import java.net.InetSocketAddress;
import java.util.List;

/** Whether a target may be reached. Both answers carry a reason. */
public sealed interface EgressDecision {
  String reason();

  /** Dial these addresses, in order, and no others: a second look-up could answer differently. */
  record Allow(List<InetSocketAddress> checked, String reason) implements EgressDecision {}

  /** The reason ends with what would lift the denial, where something would. */
  record Deny(Cause cause, String reason) implements EgressDecision {}

  /** Why a target is denied. */
  enum Cause {
    NOT_LISTED,
    INTERNAL_ADDRESS,
    UNKNOWN_NAME
  }
}
