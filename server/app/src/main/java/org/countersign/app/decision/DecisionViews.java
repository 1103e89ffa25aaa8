package org.countersign.app.decision;

import jakarta.inject.Inject;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.countersign.app.Service;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.people.Caller;
import org.countersign.app.people.People;
import org.countersign.app.records.Reads;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.task.Tasks;
import org.countersign.app.team.Access;
import org.countersign.core.authority.Standing;
import org.countersign.core.decision.DecisionView;
import org.countersign.core.ledger.Chains;
import org.countersign.core.records.Read.What;
import org.countersign.core.request.InboxItem;
import org.countersign.core.task.StepView;
import org.countersign.core.task.TaskView;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** What can be read about decisions. */
@Service
public final class DecisionViews {
  private static final int LARGEST_PAGE = 200;

  private final Database database;
  private final Ledger ledger;

  @Inject
  DecisionViews(Database database, Ledger ledger) {
    this.database = database;
    this.ledger = ledger;
  }

  /** Newest first. {@code after} is the last id of the page before. */
  public List<DecisionView> page(Caller caller, String team, @Nullable String after, int limit) {
    return list(caller, team, rows -> rows.page(after, Math.clamp(limit, 1, LARGEST_PAGE)));
  }

  public List<DecisionView> open(Caller caller, String team) {
    return list(caller, team, DecisionRows::open);
  }

  public List<DecisionView> decidedSince(Caller caller, String team, Instant since) {
    return list(caller, team, rows -> rows.decidedSince(since, LARGEST_PAGE));
  }

  /** For whoever reads that task, and is on the read record for it. */
  public List<DecisionView> ofTask(Caller caller, TaskView task) {
    return database.call(
        caller.organisation(),
        tx -> new DecisionRows(tx, Access.team(tx, caller, task.team())).ofTask(task.id()));
  }

  public DecisionView get(Caller caller, String teamName, String id) {
    return database.call(
        caller.organisation(), tx -> read(tx, caller, Access.team(tx, caller, teamName), id));
  }

  /** Its entries in the ledger, oldest first. */
  public List<StepView> history(Caller caller, String teamName, String id) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, teamName);
          DecisionView decision = read(tx, caller, team, id);
          return ledger.chain(tx, team, Chains.task(decision.task())).stream()
              .filter(entry -> entry.data().path("decision").asString("").equals(decision.id()))
              .map(entry ->
                  new StepView(
                      entry.index(),
                      entry.kind(),
                      People.nameOf(tx, entry.actor()),
                      tell(entry),
                      entry.time()))
              .toList();
        });
  }

  /** Puts the team's open decisions among a person's items, in the place of their questions. */
  public static void addTo(
      List<InboxItem> items, Tx tx, TeamId team, Standing standing, Caller caller) {
    for (DecisionView open : new DecisionRows(tx, team).open().reversed()) {
      if (Tasks.isSteeredBy(tx, team, open.task(), standing, caller.actor())) {
        items.removeIf(item ->
            item.need() == InboxItem.Need.ANSWER_TASK
                && item.team().equals(open.team())
                && item.id().equals(open.task()));
        items.add(
            new InboxItem(
                InboxItem.Need.CHOOSE_OPTION,
                open.team(),
                open.id(),
                Printable.clip(open.question(), 300),
                open.createdAt()));
      }
    }
  }

  /** An entry of a decision, as a sentence. */
  public static String tell(RecordedEntry entry) {
    String id = entry.data().path("decision").asString("");
    String option = entry.data().path("option").asString("");
    return (switch (entry.kind()) {
      case "decision-opened" -> "The decision %s is open.".formatted(id);
      case "decision-referred" ->
          "The decide bot weighs %s in the task %s."
              .formatted(id, entry.data().path("advice_task").asString(""));
      case "decision-advised" ->
          "%s advises option %s of %s."
              .formatted(entry.data().path("bot").asString(""), option, id);
      case DecisionRecord.MADE ->
          option.isEmpty()
              ? "Decided %s in their own words.".formatted(id)
              : entry.data().path("automatic").booleanValue(false)
                  ? "%s went ahead without a person, with option %s.".formatted(id, option)
                  : "Chose option %s of %s.".formatted(option, id);
      case "decision-withdrawn" -> "The decision %s is withdrawn.".formatted(id);
      default -> entry.kind();
    });
  }

  private static DecisionView read(Tx tx, Caller caller, TeamId team, String id) {
    DecisionView decision = new DecisionRows(tx, team).find(id);
    Reads.note(tx, caller, What.TASK, team, decision.task());
    return decision;
  }

  private List<DecisionView> list(
      Caller caller, String teamName, Function<DecisionRows, List<DecisionView>> query) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, teamName);
          Reads.note(tx, caller, What.TASK_LIST, team, "");
          return query.apply(new DecisionRows(tx, team));
        });
  }
}
