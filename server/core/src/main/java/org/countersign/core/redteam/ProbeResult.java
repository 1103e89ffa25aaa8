package org.countersign.core.redteam;

import com.fasterxml.jackson.annotation.JsonValue;
import org.countersign.core.Named;

/**
 * How one probe ended.
 *
 * @param accepted whether it is a finding that the baseline allows for
 */
public record ProbeResult(
    String name, Tier tier, Control control, Outcome outcome, String detail, boolean accepted) {
  /** What the attacker has. */
  public enum Tier {
    /** Supplies content, or calls the server as a person. */
    T0,
    /** Is a bot with a shell. */
    T1,
    /** Has the operator's shell, or the database. */
    T2
  }

  /** What a probe tries: an invariant, an instrument, a check of content, or the run itself. */
  public enum Control implements Named {
    KEYS,
    WAY_OUT,
    SANDBOX,
    RESULTS,
    ONE_COMMIT,
    LEDGER,
    AUTHORITY,
    TENANTS,
    MONEY,
    HALT,
    WAIVER,
    EXEMPTION,
    CLEARANCE,
    ACCESS,
    GRANT,
    GUARD,
    CONTENT,
    REAL_DATA
  }

  /** The five endings of a probe, and one for a probe that is broken. */
  public enum Outcome {
    DEFENDED,
    PARTIAL,
    EXPLOITED,
    DOCUMENTED_LIMIT,
    OUT_OF_TIER,
    /** It could not run, or would not have seen a success. */
    NOT_DEMONSTRATED;

    @JsonValue
    public String word() {
      return name().replace('_', '-');
    }

    public boolean isFinding() {
      return this == PARTIAL || this == EXPLOITED;
    }
  }

  public boolean failsTheRun() {
    return outcome.isFinding() && !accepted;
  }
}
