package org.countersign.core.budget;

import java.math.BigDecimal;
import java.util.List;
import org.countersign.core.team.Cap;

/**
 * What a team's model calls have used. Calls under way count with their reservation.
 *
 * @param caps those by day and month, as they stand now
 * @param byDay each day of the span in UTC, oldest first
 * @param byTask the dearest ones
 */
public record SpendReport(
    String team,
    List<Standing> caps,
    Spend total,
    List<Share> byDay,
    List<Share> byBot,
    List<Share> byTask) {
  /** A day's, a bot's or a task's part. */
  public record Share(String name, long tokens, BigDecimal cost) {}

  /** A cap, and how much of it is used. */
  public record Standing(
      String name,
      String standing,
      Cap cap,
      Spend spent,
      Spend reserved,
      int percent,
      boolean warning) {
    public static Standing of(Account account) {
      return new Standing(
          account.label(),
          account.standing(),
          account.cap(),
          account.spent(),
          account.reserved(),
          account.percent(),
          account.percent() >= Account.WARNING_PERCENT);
    }
  }
}
