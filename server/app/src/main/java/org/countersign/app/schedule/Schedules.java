package org.countersign.app.schedule;

import jakarta.inject.Inject;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.people.Caller;
import org.countersign.app.people.People;
import org.countersign.app.scan.TextScans;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.app.team.Repertoires;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Subject;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.request.InboxItem;
import org.countersign.core.schedule.NewSchedule;
import org.countersign.core.schedule.NextTimes;
import org.countersign.core.schedule.ScheduleView;
import org.countersign.core.schedule.ScheduleView.Kind;
import org.countersign.core.schedule.ScheduleView.State;
import org.countersign.core.schedule.Timing;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** What people do with reminders and recurring briefs. */
@Service
public final class Schedules {
  private static final int MOST_OPEN = 100;
  private static final int MOST_CHARACTERS = 2000;
  private static final int TIMES_SHOWN = 3;

  private final Database database;
  private final Decisions decisions;
  private final Ledger ledger;
  private final TextScans scans;
  private final Repertoires repertoires;
  private final Turns turns;

  @Inject
  Schedules(
      Database database,
      Decisions decisions,
      Ledger ledger,
      TextScans scans,
      Turns turns,
      Repertoires repertoires) {
    this.database = database;
    this.decisions = decisions;
    this.ledger = ledger;
    this.scans = scans;
    this.repertoires = repertoires;
    this.turns = turns;
  }

  public NextTimes times(String when, String zone, int count) {
    return NextTimes.of(when, zone, decisions.now(), count);
  }

  public List<ScheduleView> list(Caller caller, String teamName) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, teamName);
          return ScheduleRow.where(tx, team, "not closed or waiting_since is not null").stream()
              .map(row -> view(tx, team, caller, row))
              .toList();
        });
  }

  public ScheduleView add(Caller caller, String teamName, NewSchedule asked) {
    return store(caller, teamName, asked, null);
  }

  /** It has no time until the person resumes it, so nothing that a bot writes starts a bot. */
  ScheduleView propose(Caller person, String teamName, NewSchedule asked, String actor) {
    return store(person, teamName, asked, actor);
  }

  private ScheduleView store(
      Caller caller, String teamName, NewSchedule asked, @Nullable String proposer) {
    database.run(
        caller.organisation(),
        tx ->
            decisions.require(
                decisions.standing(tx, Access.team(tx, caller, teamName)),
                caller.actor(),
                new Act.Submit(Subject.TEAM)));
    Timing timing = Timing.parse(asked.when(), asked.zone());
    Kind kind = asked.brief() == null ? Kind.REMINDER : Kind.BRIEF;
    String text = text(caller, teamName, asked);
    TextScans.Scanned scanned = scans.scan(caller, teamName, kind.word(), text);
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          team.require(caller.actor(), new Act.Submit(Subject.TEAM));
          requireAhead(timing);
          var _ = scanned.admit(team, caller, asked.falseAlarm());
          return enter(team, caller, kind, timing, text, proposer);
        });
  }

  /** One that waits for the caller to confirm it, in their transaction. */
  public ScheduleView propose(
      LockedTeam team, Caller caller, Timing timing, String text, Kind kind) {
    team.require(caller.actor(), new Act.Submit(Subject.TEAM));
    var _ = scans.scan(team, kind.word(), text).admit(team, caller, null);
    return enter(team, caller, kind, timing, text, caller.actor());
  }

  /** How many more the team may have. */
  public static long room(LockedTeam team) {
    return (long) MOST_OPEN - ScheduleRow.where(team.tx(), team.id(), "not closed").size();
  }

  private ScheduleView enter(
      LockedTeam team,
      Caller caller,
      Kind kind,
      Timing timing,
      String text,
      @Nullable String proposer) {
    Tx tx = team.tx();
    ScheduleRow row = insert(team, caller);
    team.ledger()
        .append(
            row.chain(),
            proposer == null ? Order.ADDED : Order.PROPOSED,
            Objects.requireNonNullElse(proposer, caller.actor()),
            Map.of(
                "schedule",
                row.name(),
                "owner",
                caller.actor(),
                "what",
                kind.word(),
                "when",
                timing.text(),
                "zone",
                timing.zone().getId()),
            Map.of("text", text));
    if (proposer == null) {
      turns.plan(team, row, timing, decisions.now());
    } else {
      tx.update("update schedule set waiting_since = ? where id = ?", decisions.now(), row.id());
    }
    return view(tx, team.id(), caller, ScheduleRow.named(tx, team.id(), row.name()));
  }

  public ScheduleView pause(Caller caller, String teamName, String id) {
    return change(
        caller,
        teamName,
        id,
        (team, row, order) -> {
          requireOpen(row);
          if (order.state() == State.ACTIVE) {
            note(team, row, Order.PAUSED, caller);
            turns.stop(team, row, false);
          }
        });
  }

  public ScheduleView resume(Caller caller, String teamName, String id) {
    return change(
        caller,
        teamName,
        id,
        (team, row, order) -> {
          requireOpen(row);
          team.require(caller.actor(), new Act.Submit(Subject.TEAM));
          if (order.state() == State.PROPOSED) {
            if (!order.owner().equals(caller.person())) {
              throw Refusal.refused(
                  "schedule-not-yours",
                  "This schedule was proposed to somebody else, and would act in their name.",
                  "Leave it to them, or add one of your own.");
            }
            leaveInbox(team, row);
          }
          if (order.state() != State.ACTIVE) {
            requireAhead(order.timing());
            note(team, row, Order.RESUMED, caller);
            turns.plan(team, row, order.timing(), decisions.now());
          }
        });
  }

  public ScheduleView remove(Caller caller, String teamName, String id) {
    return change(
        caller,
        teamName,
        id,
        (team, row, order) -> {
          if (order.state() != State.REMOVED) {
            note(team, row, Order.REMOVED, caller);
            turns.stop(team, row, true);
            leaveInbox(team, row);
          }
        });
  }

  /** Takes its last time out of its owner's inbox. */
  public ScheduleView dismiss(Caller caller, String teamName, String id) {
    return change(
        caller,
        teamName,
        id,
        (team, row, _) -> {
          if (row.waitingSince() != null) {
            team.ledger()
                .append(
                    row.firings(), "schedule-seen", caller.actor(), Map.of("schedule", row.name()));
            leaveInbox(team, row);
          }
        });
  }

  /** The person's reminders that are due, briefs that were not submitted, and proposals. */
  public List<InboxItem> inbox(Tx tx, TeamId team, String teamName, UUID person) {
    return ScheduleRow.where(tx, team, "waiting_since is not null and owner_id = ?", person)
        .stream()
        .map(row ->
            new InboxItem(
                InboxItem.Need.SEE_SCHEDULE,
                teamName,
                row.name(),
                Printable.clip(order(tx, team, row).title(), 200),
                Objects.requireNonNull(row.waitingSince()),
                row.last() == null ? null : row.last().problem()))
        .toList();
  }

  private interface Change {
    void make(LockedTeam team, ScheduleRow row, Order order);
  }

  private ScheduleView change(Caller caller, String teamName, String id, Change change) {
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          ScheduleRow row = ScheduleRow.named(tx, team.id(), id);
          Order order = order(tx, team.id(), row);
          team.require(caller.actor(), changing(caller, order));
          change.make(team, row, order);
          return view(tx, team.id(), caller, ScheduleRow.named(tx, team.id(), id));
        });
  }

  /** No halt forbids this, so that a schedule can always be stopped. */
  private static Act changing(Caller caller, Order order) {
    return new Act.Hold(order.owner().equals(caller.person()) ? TeamRole.MEMBER : TeamRole.LEAD);
  }

  private String text(Caller caller, String team, NewSchedule asked) {
    if (asked.brief() != null && asked.reminder() == null) {
      return repertoires.read(caller, team, asked.brief(), "brief").text();
    }
    if (asked.brief() != null || asked.reminder() == null || asked.reminder().isBlank()) {
      throw Refusal.badInput(
          "bad-schedule", "A schedule has either a reminder or a brief.", "Give one of the two.");
    }
    if (asked.reminder().length() > MOST_CHARACTERS) {
      throw Refusal.tooLarge(
          "reminder-too-long", "A reminder has at most 2,000 characters.", "Shorten it.");
    }
    return Printable.storable(asked.reminder()).strip();
  }

  private void requireAhead(Timing timing) {
    if (timing.next(decisions.now()).isEmpty()) {
      throw Refusal.badInput(
          "time-past",
          "The time %s has passed.".formatted(timing.text()),
          "Add a schedule with a later one.");
    }
  }

  private static void requireOpen(ScheduleRow row) {
    if (row.closed()) {
      throw Refusal.refused(
          "schedule-closed", "The schedule %s has ended.".formatted(row.name()), "Add a new one.");
    }
  }

  private static ScheduleRow insert(LockedTeam team, Caller owner) {
    Tx tx = team.tx();
    if (room(team) <= 0) {
      throw Refusal.refused(
          "too-many-schedules",
          "The team has 100 schedules, which is the limit.",
          "Remove one first.");
    }
    String number =
        tx.one(
            "insert into schedule (id, team_id, number, owner_id) select ?, ?, coalesce(max(number), 0) + 1, ? from schedule where team_id = ? returning number",
            row -> row.getString(1),
            UUID.randomUUID(),
            team.id().team(),
            owner.person(),
            team.id().team());
    return ScheduleRow.named(tx, team.id(), number);
  }

  private static void note(LockedTeam team, ScheduleRow row, String kind, Caller caller) {
    team.ledger().append(row.chain(), kind, caller.actor(), Map.of("schedule", row.name()));
  }

  private static void leaveInbox(LockedTeam team, ScheduleRow row) {
    team.tx().update("update schedule set waiting_since = null where id = ?", row.id());
  }

  private List<Instant> next(ScheduleRow row, Order order) {
    if (row.next() != null) {
      return order.timing().next(row.next().minusSeconds(1), TIMES_SHOWN);
    }
    return order.state() == State.PROPOSED
        ? order.timing().next(decisions.now(), TIMES_SHOWN)
        : List.of();
  }

  private Order order(Tx tx, TeamId team, ScheduleRow row) {
    return Order.of(ledger.chain(tx, team, row.chain()));
  }

  private ScheduleView view(Tx tx, TeamId team, Caller caller, ScheduleRow row) {
    Order order = order(tx, team, row);
    return new ScheduleView(
        row.name(),
        Access.row(tx, team).name(),
        order.kind(),
        row.closed() && order.state() == State.ACTIVE ? State.ENDED : order.state(),
        order.timing().text(),
        order.timing().zone().getId(),
        order.title(),
        order.text(),
        People.find(tx, order.owner()).name(),
        next(row, order),
        row.last(),
        row.waitingSince() != null,
        decisions
            .decide(decisions.standing(tx, team), caller.actor(), changing(caller, order))
            .isEmpty());
  }
}
