package org.countersign.core.budget;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;

/** Whether a call's worst case fits every account. */
public sealed interface Fit {
  /** For a request that sets no cap. */
  long DEFAULT_CAP = 16_384;

  /** An answer that is cut shorter than this is paid for and of no use. */
  long LOWEST_CAP = 4096;

  /** It does, with its output held to this cap. */
  record Fits(long outputCap, Spend reservation) implements Fit {}

  /** It does not. If {@code mayFitLater}, only the calls under way stand in its way. */
  record Over(Account account, Spend least, boolean mayFitLater) implements Fit {}

  /** {@code worst} gives the call's worst case for a cap, and never falls as the cap rises. */
  static Fit of(List<Account> accounts, long askedCap, LongFunction<Spend> worst) {
    long fitting = Math.min(askedCap, LOWEST_CAP);
    Spend least = worst.apply(fitting);
    Optional<Over> over =
        accounts.stream()
            .filter(account -> !account.holds(least.plus(account.reserved())))
            .map(account -> new Over(account, least, account.holds(least)))
            .min(Comparator.comparing(Over::mayFitLater));
    if (over.isPresent()) {
      return over.get();
    }
    for (long highest = askedCap; fitting < highest; ) {
      long tried = fitting + (highest - fitting + 1) / 2;
      Spend spend = worst.apply(tried);
      if (accounts.stream().allMatch(account -> account.holds(spend.plus(account.reserved())))) {
        fitting = tried;
      } else {
        highest = tried - 1;
      }
    }
    return new Fits(fitting, worst.apply(fitting));
  }
}
