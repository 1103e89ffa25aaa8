package org.countersign.core.budget;

import java.math.BigDecimal;

/** An amount in tokens and in money. */
public record Spend(long tokens, BigDecimal cost) {
  public Spend {
    cost = new BigDecimal(cost.stripTrailingZeros().toPlainString());
  }

  public Spend plus(Spend other) {
    return new Spend(tokens + other.tokens, cost.add(other.cost));
  }
}
