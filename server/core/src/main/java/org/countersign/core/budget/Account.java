package org.countersign.core.budget;
import org.countersign.core.team.Budget;
import org.jspecify.annotations.Nullable;
import org.countersign.core.team.Cap;
import java.util.List;
import java.util.ArrayList;
import java.math.BigDecimal;
import org.countersign.core.Named;
import java.math.RoundingMode;

/**
 * One cap, with what counts against it.
 *
 * @param bot null for a cap of the team's
 * @param reserved for the calls that are under way
 */
public record Account(Period period, @Nullable String bot, Cap cap, Spend spent, Spend reserved) {
  public static final int WARNING_PERCENT = 80;

  /** What a cap counts over. Days and months are those of UTC. */
  public enum Period implements Named {
    RUN,
    TASK,
    DAY,
    MONTH;

    public @Nullable Cap in(Budget budget) {
      return switch (this) {
        case RUN -> budget.perRun();
        case TASK -> budget.perTask();
        case DAY -> budget.perDay();
        case MONTH -> budget.perMonth();
      };
    }
  }

  /** Such as "per_day of the bot coder". */
  public String label() {
    return "per_" + period.word() + (bot == null ? "" : " of the bot " + bot);
  }

  /** Such as "0.9 of 1". */
  public String standing() {
    List<String> parts = new ArrayList<>();
    if (cap.cost() != null) {
      parts.add(spent.cost().toPlainString() + " of " + cap.cost().stripTrailingZeros().toPlainString());
    }
    if (cap.tokens() != null) {
      parts.add(spent.tokens() + " of " + cap.tokens() + " tokens");
    }
    return String.join(", and ", parts);
  }

  /** Of the measure that is nearer to its cap, rounded down. */
  public int percent() {
    return Math.max(
        cap.cost() == null ? 0 : percent(spent.cost(), cap.cost()),
        cap.tokens() == null ? 0 : percent(BigDecimal.valueOf(spent.tokens()), BigDecimal.valueOf(cap.tokens())));
  }

  boolean holds(Spend more) {
    Spend total = spent.plus(more);
    return (cap.tokens() == null || total.tokens() <= cap.tokens()) && (cap.cost() == null || total.cost().compareTo(cap.cost()) <= 0);
  }

  private static int percent(BigDecimal part, BigDecimal whole) {
    return part.compareTo(whole) >= 0 ? 100 : part.movePointRight(2).divide(whole, 0, RoundingMode.DOWN).intValue();
  }
}
