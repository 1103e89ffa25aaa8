package org.countersign.core.budget;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import org.countersign.core.Named;
import org.countersign.core.Refusal;
import org.countersign.core.team.Budget;
import org.countersign.core.team.Cap;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/**
 * One cap, with what counts against it.
 *
 * @param holder such as "the bot coder"; null for a cap of the team's
 * @param reserved for the calls that are under way
 */
public record Account(
    Period period, @Nullable String holder, Cap cap, Spend spent, Spend reserved) {
  public static final int WARNING_PERCENT = 80;

  /** What a cap counts over. Days and months are those of UTC. */
  public enum Period implements Named {
    RUN,
    TASK,
    DAY,
    MONTH;

    /** As in a team file. */
    public String key() {
      return "per_" + word();
    }

    public static Period ofKey(String key) {
      return Named.parse(Period.class, key.strip().replaceFirst("(?i)^per[_-]", ""))
          .orElseThrow(() ->
              Refusal.badInput(
                  "bad-value",
                  "A budget has no %s.".formatted(Printable.quoted(key)),
                  "Use per_run, per_task, per_day or per_month."));
    }

    /** The budget with this cap in place of its own. */
    public Budget set(Budget budget, @Nullable Cap cap) {
      return new Budget(
          this == RUN ? cap : budget.perRun(),
          this == TASK ? cap : budget.perTask(),
          this == DAY ? cap : budget.perDay(),
          this == MONTH ? cap : budget.perMonth());
    }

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
    return period.key() + (holder == null ? "" : " of " + holder);
  }

  /** Such as "0.9 of 1". */
  public String standing() {
    List<String> parts = new ArrayList<>();
    if (cap.cost() != null) {
      parts.add(
          spent.cost().toPlainString() + " of " + cap.cost().stripTrailingZeros().toPlainString());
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
        cap.tokens() == null
            ? 0
            : percent(BigDecimal.valueOf(spent.tokens()), BigDecimal.valueOf(cap.tokens())));
  }

  boolean holds(Spend more) {
    Spend total = spent.plus(more);
    return (cap.tokens() == null || total.tokens() <= cap.tokens())
        && (cap.cost() == null || total.cost().compareTo(cap.cost()) <= 0);
  }

  private static int percent(BigDecimal part, BigDecimal whole) {
    return part.compareTo(whole) >= 0
        ? 100
        : part.movePointRight(2).divide(whole, 0, RoundingMode.DOWN).intValue();
  }
}
