package org.countersign.app.records;

import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.Refusal;
import org.countersign.core.ledger.Chains;
import org.countersign.core.records.Retention;
import org.countersign.core.records.Retention.Kind;
import org.countersign.core.records.Retention.Period;
import org.countersign.core.records.Retention.Wish;

/** An organisation's retention periods. It has none until an admin sets one. */
@Service
public final class Retentions {
  private final Database database;
  private final Decisions decisions;

  @Inject
  Retentions(Database database, Decisions decisions) {
    this.database = database;
    this.decisions = decisions;
  }

  public Retention get(Caller caller) {
    return preview(caller, List.of());
  }

  /** What the periods would be, and what would go. It changes nothing. */
  public Retention preview(Caller caller, List<Wish> wishes) {
    return database.call(
        caller.organisation(),
        tx -> {
          Overseers.require(tx, caller);
          return view(tx, changed(read(tx), wishes));
        });
  }

  /** Removes nothing itself: the next sweep does. */
  public Retention set(Caller caller, List<Wish> wishes, boolean confirmed) {
    return database.call(
        caller.organisation(),
        tx -> {
          Overseers.requireAdmin(tx, caller);
          Access.lockTeams(tx);
          Map<Kind, Integer> before = read(tx);
          Map<Kind, Integer> after = changed(before, wishes);
          Retention view = view(tx, after);
          if (!confirmed) {
            requireNoLoss(before, view);
          }
          if (!after.equals(before)) {
            store(tx, caller, after);
          }
          return view;
        });
  }

  static Map<Kind, Integer> read(Tx tx) {
    Map<Kind, Integer> days = new EnumMap<>(Kind.class);
    tx.list(
            "select kind, days from retention",
            row -> Map.entry(Kind.valueOf(row.getString(1)), row.getInt(2)))
        .forEach(row -> days.put(row.getKey(), row.getValue()));
    return days;
  }

  private void store(Tx tx, Caller caller, Map<Kind, Integer> periods) {
    Map<String, Integer> days = new HashMap<>();
    tx.update("delete from retention");
    periods.forEach((kind, period) -> {
      tx.update("insert into retention (kind, days) values (?, ?)", kind.name(), period);
      days.put(kind.word(), period);
    });
    for (LockedTeam team : decisions.lockAll(tx, Access.all(tx))) {
      team.ledger()
          .append(Chains.ORGANISATION, "retention-set", caller.actor(), Map.of("days", days));
    }
  }

  private static void requireNoLoss(Map<Kind, Integer> before, Retention after) {
    List<String> lost = new ArrayList<>();
    for (Period period : after.periods()) {
      if (period.due() > 0
          && Objects.requireNonNull(period.days())
              < before.getOrDefault(period.kind(), Integer.MAX_VALUE)) {
        lost.add(period.kind().word() + ": " + period.due());
      }
    }
    if (!lost.isEmpty()) {
      throw Refusal.refused(
          "retention-unconfirmed",
          "The next sweep would remove these for good: %s.".formatted(String.join(", ", lost)),
          "Nothing was changed. If that is what you want, confirm it: with --yes, or with `confirm` in the API.");
    }
  }

  private static Map<Kind, Integer> changed(Map<Kind, Integer> before, List<Wish> wishes) {
    Map<Kind, Integer> after = new EnumMap<>(before);
    for (Wish wish : wishes) {
      Integer days = wish.days();
      if (days == null) {
        after.remove(wish.kind());
      } else if (days < wish.kind().fewestDays() || days > Retention.MOST_DAYS) {
        throw Refusal.badInput(
            "bad-value",
            "The period of %s is from %d to %d days, and not %d."
                .formatted(wish.kind().word(), wish.kind().fewestDays(), Retention.MOST_DAYS, days),
            "Give a number in that range, or keep them for ever.");
      } else {
        after.put(wish.kind(), days);
      }
    }
    return after;
  }

  private Retention view(Tx tx, Map<Kind, Integer> periods) {
    return new Retention(
        Stream.of(Kind.values())
            .map(kind -> {
              Integer days = periods.get(kind);
              return new Period(
                  kind,
                  days,
                  days == null ? 0 : new Expiring(tx, kind, days, decisions.now()).count());
            })
            .toList(),
        tx.list(
            "select name from team where id in (select team_id from halt where open) order by name",
            row -> row.getString(1)));
  }
}
