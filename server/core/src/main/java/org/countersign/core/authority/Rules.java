package org.countersign.core.authority;

import org.countersign.core.Named;

/**
 * How a team approves what relaxes a rule.
 *
 * @param openRelaxations the cap on its open waivers, clearances and grants together
 */
public record Rules(boolean fourEyes, Signatures signatures, int openRelaxations) {
  public static final Rules DEFAULT = new Rules(true, Signatures.NONE, 20);

  /** Which approvals need the approver's own SSH signature, from the fewest to the most. */
  public enum Signatures implements Named {
    NONE,
    RELAXING,
    ALL
  }

  public boolean isLooserThan(Rules other) {
    return (other.fourEyes && !fourEyes)
        || signatures.compareTo(other.signatures) < 0
        || openRelaxations > other.openRelaxations;
  }

  public boolean demandsSignature(boolean relaxing) {
    return signatures == Signatures.ALL || (relaxing && signatures == Signatures.RELAXING);
  }
}
