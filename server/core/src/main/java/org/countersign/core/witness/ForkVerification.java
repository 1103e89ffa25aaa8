package org.countersign.core.witness;

import java.util.List;
import org.countersign.core.ledger.TrustedKeys;
import org.countersign.core.signature.Unverifiable;
import org.jspecify.annotations.Nullable;

/**
 * The verdict on a fork's file. It is valid if it proves the fork to somebody who holds only the
 * ledger's keys, and only then has an origin, a cause and a finding.
 */
public record ForkVerification(
    boolean valid,
    List<String> problems,
    @Nullable String origin,
    Fork.@Nullable Cause cause,
    @Nullable String finding) {
  public static ForkVerification of(String file, TrustedKeys trusted) {
    try {
      Fork fork = Fork.parse(file);
      fork.held().requireSignedBy(trusted.unrevoked());
      fork.offer().head().requireSignedBy(trusted.unrevoked());
      if (!fork.isConclusive()) {
        throw new Unverifiable(
            "The ledger's key signed both checkpoints, but the file does not show that they contradict each other. Ask the team for an export, and check it against each of the two with `ledger verify --since`.");
      }
      return new ForkVerification(
          true, List.of(), fork.held().origin(), fork.cause(), fork.sentence());
    } catch (Unverifiable e) {
      return new ForkVerification(false, List.of(e.getMessage()), null, null, null);
    }
  }
}
