package org.countersign.app.budget;
import java.time.Instant;
import java.util.UUID;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import java.util.Optional;
import org.countersign.app.store.TeamId;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.budget.Spend;
import org.countersign.app.store.Tx;
import java.sql.ResultSet;
import org.countersign.core.team.Budget;
import org.countersign.core.budget.Account;
import java.util.List;
import org.countersign.core.text.Printable;
import org.countersign.core.team.BotSpec;
import org.countersign.core.team.Cap;
import java.util.ArrayList;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.time.LocalDate;

/** The table of a team's model calls. A row holds its reservation until the call is settled. */
public record Book(Tx tx, TeamId team) {
  /** Whose call it is. */
  public record Payer(UUID owner, UUID run, String bot) {}

  /** Held from reading the accounts to the commit of a reservation, on whichever server. */
  void lock() {
    tx.lock("budget/" + team.team());
  }

  /** The accounts of the team's caps and of the bot's own, that a call counts against. */
  List<Account> accounts(TeamSpec policy, BotSpec bot, Payer payer, Instant now) {
    List<Account> accounts = new ArrayList<>();
    for (Account.Period period : Account.Period.values()) {
      account(period, policy.budget(), null, payer, now).ifPresent(accounts::add);
      account(period, bot.budget(), bot.name(), payer, now).ifPresent(accounts::add);
    }
    return accounts;
  }

  /** Without a payer, there are only days and months. */
  Optional<Account> account(Account.Period period, @Nullable Budget budget, @Nullable String bot, @Nullable Payer payer, Instant now) {
    Cap cap = budget == null ? null : period.in(budget);
    if (cap == null) {
      return Optional.empty();
    }
    List<Object> values = new ArrayList<>(List.of(team.team()));
    String where = switch (period) {
      case RUN -> "run_id = ?";
      case TASK -> "owner_id = ?";
      case DAY, MONTH -> "made_at >= ?";
    };
    LocalDate today = LocalDate.ofInstant(now, ZoneOffset.UTC);
    values.add(switch (period) {
      case RUN -> Objects.requireNonNull(payer).run();
      case TASK -> Objects.requireNonNull(payer).owner();
      case DAY -> startOf(today);
      case MONTH -> startOf(today.withDayOfMonth(1));
    });
    if (bot != null) {
      // Names ignore case in a team file, so a change of case must not open a new account.
      where += " and lower(bot) = lower(?)";
      values.add(bot);
    }
    return Optional.of(tx.one(
        """
        select coalesce(sum(tokens) filter (where settled), 0), coalesce(sum(cost) filter (where settled), 0),
          coalesce(sum(tokens) filter (where not settled), 0), coalesce(sum(cost) filter (where not settled), 0)
        from model_call where team_id = ? and\s""" + where,
        row -> new Account(period, bot, cap, spend(row, 1), spend(row, 3)), values.toArray()));
  }

  UUID reserve(Payer payer, String model, Spend worst, Instant now) {
    UUID id = UUID.randomUUID();
    tx.update("insert into model_call (team_id, id, owner_id, run_id, bot, model, tokens, cost, made_at) values (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        team.team(), id, payer.owner(), payer.run(), payer.bot(), Printable.storable(model), worst.tokens(), worst.cost(), now);
    return id;
  }

  /** If the run's end has settled it already, its entry names that charge, which may then only rise. */
  void settle(UUID call, Spend charge, boolean reported) {
    tx.update(
        """
        update model_call set settled = true, reported = ? and not settled,
          tokens = greatest(?, case when settled then tokens end), cost = greatest(?, case when settled then cost end)
        where id = ?
        """, reported, charge.tokens(), charge.cost(), call);
  }

  /** At a run's end, each reservation that is left becomes the charge. Returns the run's total. */
  public static Spend close(Tx tx, UUID run) {
    tx.update("update model_call set settled = true where run_id = ? and not settled", run);
    return tx.one("select coalesce(sum(tokens), 0), coalesce(sum(cost), 0) from model_call where run_id = ?", row -> spend(row, 1), run);
  }

  static Instant startOf(LocalDate day) {
    return day.atStartOfDay().toInstant(ZoneOffset.UTC);
  }

  static Spend spend(ResultSet row, int column) throws SQLException {
    return new Spend(row.getLong(column), row.getBigDecimal(column + 1));
  }
}
