package org.countersign.core.authority;

import org.jspecify.annotations.Nullable;

/**
 * An approver's word that some of the scanner's findings are false alarms. It holds until revoked.
 */
public record Exemption(Step<Act.Exempt> granted, @Nullable Step<Act.RevokeExemption> revoked) {
  public String id() {
    return granted.act().id();
  }

  public boolean isInForce() {
    return revoked == null;
  }
}
