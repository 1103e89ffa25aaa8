package org.countersign.app.notify;

import org.countersign.core.Refusal;
import org.countersign.core.egress.EgressDecision;
import org.countersign.core.egress.EgressDecision.Allow;
import org.countersign.core.egress.Permits;
import org.countersign.core.egress.Target;

/** The gateway's address rules, for a receiver of what the server sends. */
public final class Routes {
  private Routes() {}

  /** When it is entered, by its name alone. Where a name leads is decided at each attempt. */
  static void requirePermit(Permits permits, Target target) {
    if (permits.lacks(target.toString())) {
      throw Refusal.refused(
          "not-permitted",
          "%s is an internal address that the operator has not permitted.".formatted(target),
          "The operator permits it under Organisations, or with `countersign permit add`.");
    }
  }

  public static Allow allowed(EgressDecision decision, Target target) throws Undelivered {
    return switch (decision) {
      case Allow allow -> allow;
      case EgressDecision.Deny deny ->
          throw new Undelivered(
              deny.cause() == EgressDecision.Cause.INTERNAL_ADDRESS
                  ? "%s leads to an internal address that the operator has not permitted. The operator permits it under Organisations, or with `countersign permit add`."
                      .formatted(target)
                  : deny.reason());
    };
  }
}
