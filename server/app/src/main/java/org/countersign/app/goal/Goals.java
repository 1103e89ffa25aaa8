package org.countersign.app.goal;

import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.people.Caller;
import org.countersign.app.people.People;
import org.countersign.app.records.Reads;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.task.GoalTasks;
import org.countersign.app.team.Access;
import org.countersign.core.Refusal;
import org.countersign.core.goal.Charter;
import org.countersign.core.goal.Classifier;
import org.countersign.core.goal.Goal;
import org.countersign.core.goal.GoalAction;
import org.countersign.core.goal.GoalState;
import org.countersign.core.goal.GoalTask;
import org.countersign.core.goal.GoalView;
import org.countersign.core.goal.Phase;
import org.countersign.core.goal.Plan;
import org.countersign.core.goal.Situation;
import org.countersign.core.goal.Sizing;
import org.countersign.core.goal.TeamBriefs;
import org.countersign.core.ledger.Chains;
import org.countersign.core.records.Read.What;
import org.countersign.core.request.Deed;
import org.countersign.core.request.InboxItem;
import org.countersign.core.team.DataClass;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/**
 * What can be read about goals. Each is read from its signed entries, and the table only lists
 * them.
 */
@Service
public final class Goals {
  private static final Pattern ID = Pattern.compile("(?i)(?:G-?)?([0-9]{1,9})");
  private static final int LARGEST_PAGE = 50;

  private final Database database;
  private final Ledger ledger;
  private final Decisions decisions;
  private final GoalTasks tasks;

  @Inject
  Goals(Database database, Ledger ledger, Decisions decisions, GoalTasks tasks) {
    this.database = database;
    this.ledger = ledger;
    this.decisions = decisions;
    this.tasks = tasks;
  }

  public Sizing classify(Caller caller, String teamName, String text) {
    database.run(caller.organisation(), tx -> Access.team(tx, caller, teamName));
    return Classifier.classify(Charters.text(text));
  }

  public GoalView get(Caller caller, String teamName, String id) {
    return database.call(
        caller.organisation(),
        tx -> {
          StoredGoal goal = find(tx, Access.team(tx, caller, teamName), id);
          Reads.note(tx, caller, What.GOAL, goal.team(), goal.id());
          return view(tx, caller, goal);
        });
  }

  public GoalView.Page list(
      Caller caller, String teamName, boolean onlyOpen, @Nullable String after, int limit) {
    int size = Math.clamp(limit, 1, LARGEST_PAGE);
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, teamName);
          Reads.note(tx, caller, What.GOAL, team, "");
          List<Integer> numbers =
              tx.list(
                  "select number from goal where team_id = ? and number < ? and (open or not ?) order by number desc limit ?",
                  row -> row.getInt(1),
                  team.team(),
                  after == null ? Integer.MAX_VALUE : numberOf(after),
                  onlyOpen,
                  size + 1);
          List<GoalView> page =
              numbers.stream()
                  .limit(size)
                  .map(number -> view(tx, caller, read(tx, team, number)))
                  .toList();
          return new GoalView.Page(page, numbers.size() > size ? page.getLast().id() : null);
        });
  }

  /** The team's goals that wait for this person. */
  public List<InboxItem> waiting(Tx tx, TeamId team, String teamName, Caller caller) {
    return open(tx, team).stream()
        .map(number -> read(tx, team, number))
        .filter(
            goal -> Set.of(GoalState.READY, GoalState.BLOCKED).contains(goal.situation().state()))
        .filter(goal -> may(tx, caller, goal, GoalAction.CANCEL))
        .map(goal ->
            new InboxItem(
                InboxItem.Need.DECIDE_GOAL,
                teamName,
                goal.id(),
                goal.situation().goal().charter().title(),
                goal.updatedAt(),
                goal.situation().reason()))
        .toList();
  }

  /** Its id as the ledger spells it. Refuses while the goal may still need its texts. */
  public String requireEnded(LockedTeam team, String id) {
    StoredGoal goal = find(team.tx(), team.id(), id);
    if (!goal.situation().state().hasEnded()) {
      throw Refusal.refused(
          "goal-open",
          "%s is open, and still needs its texts.".formatted(goal.id()),
          "Cancel it, or wait until it is done.");
    }
    return goal.id();
  }

  /** For the audit: where the table and the ledger differ, as sentences. */
  public List<String> differences(Tx tx, TeamId team) {
    Set<String> signed = new TreeSet<>();
    for (String chain :
        tx.list(
            "select distinct chain from ledger_entry where team_id = ? and starts_with(chain, ?)",
            row -> row.getString(1),
            team.team(),
            Chains.goal(""))) {
      Goal goal = fold(ledger.chain(tx, team, chain));
      signed.add(goal.charter().id() + " " + (goal.ending() == null));
    }
    Set<String> listed =
        new TreeSet<>(
            tx.list(
                "select number, open from goal where team_id = ?",
                row -> StoredGoal.PREFIX + row.getInt(1) + " " + row.getBoolean(2),
                team.team()));
    return Stream.concat(signed.stream(), listed.stream())
        .filter(line -> !signed.contains(line) || !listed.contains(line))
        .map(line -> "The table goal and the ledger differ on %s.".formatted(line.split(" ", 2)[0]))
        .distinct()
        .toList();
  }

  static List<Integer> open(Tx tx, TeamId team) {
    return tx.list(
        "select number from goal where team_id = ? and open order by number",
        row -> row.getInt(1),
        team.team());
  }

  StoredGoal find(Tx tx, TeamId team, String id) {
    return read(tx, team, numberOf(id));
  }

  boolean exists(Tx tx, TeamId team, int number) {
    return !chain(tx, team, number).isEmpty();
  }

  private StoredGoal read(Tx tx, TeamId team, int number) {
    List<RecordedEntry> chain = chain(tx, team, number);
    if (chain.isEmpty()) {
      throw unknown(StoredGoal.PREFIX + number);
    }
    Goal goal = fold(chain);
    TeamBriefs briefs = Charters.briefs(decisions.policy(tx, team), goal.charter().repository());
    return new StoredGoal(
        team, number, chain, new Situation(goal, briefs, id -> tasks.get(tx, team, id)));
  }

  private List<RecordedEntry> chain(Tx tx, TeamId team, int number) {
    return ledger.chain(tx, team, Chains.goal(StoredGoal.PREFIX + number));
  }

  private static Goal fold(List<RecordedEntry> chain) {
    Goal goal = GoalEntries.first(chain.getFirst());
    for (RecordedEntry entry : chain) {
      goal = GoalEntries.after(goal, entry);
    }
    return goal;
  }

  GoalView view(Tx tx, Caller caller, StoredGoal stored) {
    Situation now = stored.situation();
    Goal goal = now.goal();
    Charter charter = goal.charter();
    return new GoalView(
        stored.id(),
        Access.row(tx, stored.team()).name(),
        charter.title(),
        charter.text(),
        charter.repository(),
        dataClass(decisions.policy(tx, stored.team()), now),
        charter.split(),
        goal.phase(),
        now.state(),
        now.reason(),
        goal.phase() == Phase.INIT && goal.ending() == null
            ? Classifier.classify(charter.text())
            : null,
        now.plan().map(Plan::text).orElse(goal.plan()),
        now.plan().map(Plan::tasks).orElse(List.of()),
        now.plan().map(Plan::problems).orElse(List.of()),
        now.helper().orElse(null),
        goal.waves(),
        now.tasks(),
        now.seen().orElse(null),
        now.actions().stream().filter(action -> may(tx, caller, stored, action)).toList(),
        history(tx, stored.chain()),
        stored.updatedAt());
  }

  private boolean may(Tx tx, Caller caller, StoredGoal goal, GoalAction action) {
    return decisions
        .decide(
            decisions.standing(tx, goal.team()), caller.actor(), goal.act(action, caller.actor()))
        .isEmpty();
  }

  /** Of a repository that the team no longer has, nothing is known, so it counts as the highest. */
  private static DataClass dataClass(TeamSpec policy, Situation now) {
    Charter charter = now.goal().charter();
    DataClass repository =
        policy.repositories().stream()
            .filter(each -> each.name().equals(charter.repository()))
            .map(each -> DataClass.orDefault(each.dataClass()))
            .findFirst()
            .orElse(Collections.max(List.of(DataClass.values())));
    return Stream.of(
            Stream.ofNullable(charter.dataClass()),
            now.plan().stream()
                .flatMap(plan -> plan.tasks().stream())
                .flatMap(task -> Stream.ofNullable(task.dataClass())),
            Stream.concat(now.helper().stream(), now.tasks().stream()).map(GoalTask::dataClass))
        .flatMap(classes -> classes)
        .reduce(repository, (one, other) -> other.isAbove(one) ? other : one);
  }

  private static List<GoalView.Step> history(Tx tx, List<RecordedEntry> chain) {
    List<GoalView.Step> steps = new ArrayList<>();
    Goal goal = GoalEntries.first(chain.getFirst());
    for (RecordedEntry entry : chain) {
      Phase phase = goal.phase();
      GoalEntries.kind(entry)
          .ifPresent(kind ->
              steps.add(
                  new GoalView.Step(
                      kind,
                      phase,
                      new Deed(
                          People.nameOf(tx, entry.actor()),
                          entry.time(),
                          entry.index(),
                          GoalEntries.text(entry, "message")))));
      goal = GoalEntries.after(goal, entry);
    }
    return steps;
  }

  private static int numberOf(String id) {
    Matcher match = ID.matcher(id.strip());
    if (!match.matches()) {
      throw unknown(id);
    }
    return Integer.parseInt(match.group(1));
  }

  private static Refusal unknown(String id) {
    return Refusal.notFound(
        "goal-unknown",
        "The team has no goal %s.".formatted(Printable.quoted(id)),
        "See `countersign goal list`.");
  }
}
