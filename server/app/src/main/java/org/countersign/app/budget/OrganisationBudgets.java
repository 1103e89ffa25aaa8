package org.countersign.app.budget;

import jakarta.inject.Inject;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Roles;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.budget.Account;
import org.countersign.core.budget.Spend;
import org.countersign.core.ledger.Chains;
import org.countersign.core.team.Budget;
import org.countersign.core.team.Cap;

/**
 * The caps over all of an organisation's teams. They lift no team's own, so an admin sets them
 * alone.
 */
@Service
public final class OrganisationBudgets {
  private static final long MOST_TOKENS = 999_999_999_999_999L;
  private static final BigDecimal MOST_COST = new BigDecimal(999_999_999);

  private final Database database;
  private final Decisions decisions;

  @Inject
  OrganisationBudgets(Database database, Decisions decisions) {
    this.database = database;
    this.decisions = decisions;
  }

  public Budget get(Caller caller) {
    return database.call(caller.organisation(), OrganisationBudgets::read);
  }

  /** A cap with neither tokens nor cost removes it. It holds from the next call on. */
  public Budget set(Caller caller, Account.Period period, Cap cap) {
    Long tokens = cap.tokens();
    BigDecimal cost = cap.cost();
    if ((tokens != null && (tokens < 0 || tokens > MOST_TOKENS))
        || (cost != null
            && (cost.signum() < 0
                || cost.compareTo(MOST_COST) > 0
                || cost.stripTrailingZeros().scale() > 6))) {
      throw Refusal.badInput(
          "bad-value",
          "A cap is zero or more, with at most 15 digits of tokens, or 9 digits and 6 decimals of money.",
          "Write it like 2000000 or 2.50.");
    }
    return database.call(
        caller.organisation(),
        tx -> {
          Roles.requireAdmin(tx, caller);
          Access.lockTeams(tx);
          String budget =
              Json.write(period.set(read(tx), tokens == null && cost == null ? null : cap));
          tx.update(
              "insert into organisation_budget (budget) values (?) on conflict (organisation_id) do update set budget = excluded.budget",
              budget);
          Map<String, Object> data = new HashMap<>(Map.of("period", period.key()));
          data.put("tokens", tokens);
          data.put("cost", cost == null ? null : new Spend(0, cost).cost().toPlainString());
          for (LockedTeam team : decisions.lockAll(tx, Access.all(tx))) {
            team.ledger()
                .append(Chains.ORGANISATION, "organisation-budget-set", caller.actor(), data);
          }
          return read(tx);
        });
  }

  static Budget read(Tx tx) {
    return tx.first(
            "select budget from organisation_budget",
            row -> Json.read(row.getString(1), Budget.class))
        .orElse(Budget.NONE);
  }
}
