package org.countersign.app.budget;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.budget.Account;
import org.countersign.core.budget.Spend;
import org.countersign.core.team.BotSpec;
import org.countersign.core.team.Budget;
import org.countersign.core.team.Cap;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/**
 * The table of a team's model calls. A row holds its reservation until the call is settled. A
 * trigger keeps their sums in {@code day_spend}.
 */
public record Book(Tx tx, TeamId team) {
  /**
   * Each day's sums as if all were settled, and each open call moved from there to the reserved.
   */
  private static final String BY_DAY =
      """
      (select day, team_id, bot, tokens, cost, true as settled from day_spend
       union all
       select (made_at at time zone 'UTC')::date, team_id, bot, sign * tokens, sign * cost, sign < 0
       from model_call, (values (1), (-1)) signs (sign) where not settled) calls
      """;

  /** Whose call it is. */
  public record Payer(UUID owner, UUID run, String bot) {}

  /** Held from reading the accounts to the commit of a reservation, on whichever server. */
  void lock() {
    tx.lock("budget/" + team.organisation());
  }

  /** Whose calls a budget counts: the organisation's, the team's, or those of one of its bots. */
  record Holder(@Nullable Budget budget, boolean organisation, @Nullable String bot) {}

  /**
   * The accounts that a call of one of these bots counts against. Without a payer, only days and
   * months.
   */
  List<Account> accounts(
      Budget organisations, Budget teams, List<BotSpec> bots, @Nullable Payer payer, Instant now) {
    List<Holder> holders =
        new ArrayList<>(
            List.of(new Holder(organisations, true, null), new Holder(teams, false, null)));
    bots.forEach(bot -> holders.add(new Holder(bot.budget(), false, bot.name())));
    List<Account.Period> periods =
        payer == null
            ? List.of(Account.Period.DAY, Account.Period.MONTH)
            : List.of(Account.Period.values());
    return holders.stream()
        .flatMap(holder ->
            periods.stream().flatMap(period -> account(holder, period, payer, now).stream()))
        .toList();
  }

  private Optional<Account> account(
      Holder holder, Account.Period period, @Nullable Payer payer, Instant now) {
    Cap cap = holder.budget() == null ? null : period.in(holder.budget());
    if (cap == null) {
      return Optional.empty();
    }
    LocalDate today = LocalDate.ofInstant(now, ZoneOffset.UTC);
    List<Object> values = new ArrayList<>();
    values.add(
        switch (period) {
          case RUN -> Objects.requireNonNull(payer).run();
          case TASK -> Objects.requireNonNull(payer).owner();
          case DAY -> today;
          case MONTH -> today.withDayOfMonth(1);
        });
    String where =
        switch (period) {
          case RUN -> "run_id = ?";
          case TASK -> "owner_id = ?";
          case DAY, MONTH -> "day >= ?";
        };
    if (!holder.organisation()) {
      where += " and team_id = ?";
      values.add(team.team());
    }
    String bot = holder.bot();
    String name =
        holder.organisation() ? "the organisation" : bot == null ? null : "the bot " + bot;
    if (bot != null) {
      // Names ignore case in a team file, so a change of case must not open a new account.
      where += " and lower(bot) = lower(?)";
      values.add(bot);
    }
    String calls =
        switch (period) {
          case RUN, TASK -> "model_call";
          case DAY, MONTH -> BY_DAY;
        };
    return Optional.of(
        tx.one(
            """
            select coalesce(sum(tokens) filter (where settled), 0), coalesce(sum(cost) filter (where settled), 0),
              coalesce(sum(tokens) filter (where not settled), 0), coalesce(sum(cost) filter (where not settled), 0)
            from %s where %s
            """
                .formatted(calls, where),
            row -> new Account(period, name, cap, spend(row, 1), spend(row, 3)),
            values.toArray()));
  }

  UUID reserve(Payer payer, String model, Spend worst, Instant now) {
    UUID id = UUID.randomUUID();
    tx.update(
        "insert into model_call (team_id, id, owner_id, run_id, bot, model, tokens, cost, made_at) values (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        team.team(),
        id,
        payer.owner(),
        payer.run(),
        payer.bot(),
        Printable.storable(model),
        worst.tokens(),
        worst.cost(),
        now);
    return id;
  }

  /**
   * If the run's end has settled it already, its entry names that charge, which may then only rise.
   */
  void settle(UUID call, Spend charge, boolean reported) {
    tx.update(
        """
        update model_call set settled = true, reported = ? and not settled,
          tokens = greatest(?, case when settled then tokens end), cost = greatest(?, case when settled then cost end)
        where id = ?
        """,
        reported,
        charge.tokens(),
        charge.cost(),
        call);
  }

  /** At a run's end, each reservation that is left becomes the charge. Returns the run's total. */
  public static Spend close(Tx tx, UUID run) {
    tx.update("update model_call set settled = true where run_id = ? and not settled", run);
    return tx.one(
        "select coalesce(sum(tokens), 0), coalesce(sum(cost), 0) from model_call where run_id = ?",
        row -> spend(row, 1),
        run);
  }

  static Instant startOf(LocalDate day) {
    return day.atStartOfDay().toInstant(ZoneOffset.UTC);
  }

  static Spend spend(ResultSet row, int column) throws SQLException {
    return new Spend(row.getLong(column), row.getBigDecimal(column + 1));
  }
}
