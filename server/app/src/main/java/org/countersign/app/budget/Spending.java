package org.countersign.app.budget;

import jakarta.inject.Inject;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.Refusal;
import org.countersign.core.budget.Spend;
import org.countersign.core.budget.SpendReport;
import org.countersign.core.team.TeamSpec;

/** Reports what a team has spent. */
@Service
public final class Spending {
  private static final int MOST_DAYS = 366;
  private static final int MOST_SHARES = 20;

  private final Database database;
  private final Decisions decisions;

  @Inject
  Spending(Database database, Decisions decisions) {
    this.database = database;
    this.decisions = decisions;
  }

  /** Over today, and the days before it. */
  public SpendReport report(Caller caller, String teamName, int days) {
    if (days < 1 || days > MOST_DAYS) {
      throw Refusal.badInput(
          "bad-value",
          "A report covers 1 to %d days, and not %d.".formatted(MOST_DAYS, days),
          "Give a number in that range.");
    }
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, teamName);
          LocalDate first =
              LocalDate.ofInstant(decisions.now(), ZoneOffset.UTC).minusDays(days - 1L);
          Map<String, SpendReport.Share> booked =
              shares(
                      tx,
                      team,
                      first,
                      "to_char(made_at at time zone 'UTC', 'YYYY-MM-DD')",
                      MOST_DAYS + 1)
                  .stream()
                  .collect(Collectors.toMap(SpendReport.Share::name, share -> share));
          List<SpendReport.Share> byDay =
              first
                  .datesUntil(first.plusDays(days))
                  .map(LocalDate::toString)
                  .map(day ->
                      booked.getOrDefault(day, new SpendReport.Share(day, 0, BigDecimal.ZERO)))
                  .toList();
          return new SpendReport(
              Access.row(tx, team).name(),
              caps(tx, team),
              byDay.stream()
                  .map(day -> new Spend(day.tokens(), day.cost()))
                  .reduce(Spend::plus)
                  .orElseThrow(),
              byDay,
              shares(tx, team, first, "bot", MOST_SHARES),
              shares(
                  tx,
                  team,
                  first,
                  "(select 'T-' || number from task where task.id = model_call.owner_id)",
                  MOST_SHARES));
        });
  }

  /** The caps of which so much is used that people should know. */
  public List<SpendReport.Standing> warnings(Caller caller, String teamName) {
    return database.call(
        caller.organisation(), tx -> warnings(tx, Access.team(tx, caller, teamName)));
  }

  public List<SpendReport.Standing> warnings(Tx tx, TeamId team) {
    return caps(tx, team).stream().filter(SpendReport.Standing::warning).toList();
  }

  /** What the team has used since the start of that day. */
  public static Spend since(Tx tx, TeamId team, LocalDate first) {
    return tx.one(
        "select coalesce(sum(tokens), 0), coalesce(sum(cost), 0) from model_call where team_id = ? and made_at >= ?",
        row -> Book.spend(row, 1),
        team.team(),
        Book.startOf(first));
  }

  private List<SpendReport.Standing> caps(Tx tx, TeamId team) {
    TeamSpec policy = decisions.policy(tx, team);
    return new Book(tx, team)
            .accounts(
                OrganisationBudgets.read(tx), policy.budget(), policy.bots(), null, decisions.now())
            .stream()
            .map(SpendReport.Standing::of)
            .toList();
  }

  private static List<SpendReport.Share> shares(
      Tx tx, TeamId team, LocalDate first, String by, int most) {
    return tx.list(
        // The lead's calls belong to no task.
        "select * from (select "
            + by
            + " as name, sum(tokens) as tokens, sum(cost) as cost from model_call where team_id = ? and made_at >= ? group by 1) shares where name is not null order by 3 desc, 2 desc, 1 limit ?",
        row -> {
          Spend spend = Book.spend(row, 2);
          return new SpendReport.Share(row.getString(1), spend.tokens(), spend.cost());
        },
        team.team(),
        Book.startOf(first),
        most);
  }
}
