package org.countersign.app.chat;

import jakarta.inject.Inject;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.Inbox;
import org.countersign.app.decision.DecisionRows;
import org.countersign.app.goal.Goals;
import org.countersign.app.lead.Drafts;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.task.Tasks;
import org.countersign.app.team.Access;
import org.countersign.core.authority.Standing;
import org.countersign.core.chat.Card;
import org.countersign.core.chat.Turn;
import org.countersign.core.decision.DecisionView;
import org.countersign.core.goal.GoalState;
import org.countersign.core.lead.DraftView;
import org.countersign.core.request.InboxItem;
import org.countersign.core.task.TaskFilter;
import org.countersign.core.task.TaskLine;
import org.countersign.core.task.TaskState;

/** Gathers a conversation's cards from the records themselves. No bot runs for them. */
@Service
final class Cards {
  private static final int MOST_TASKS = 20;
  private static final int MOST_GOALS = 10;
  private static final int MOST_PROPOSALS = 3;

  /** A goal's own card shows its plan and its check. */
  private static final Pattern GOALS_HELPER =
      Pattern.compile("(Plan|Check that) the goal G-[0-9]+");

  private final Database database;
  private final Decisions decisions;
  private final Drafts drafts;
  private final Tasks tasks;
  private final Goals goals;
  private final Inbox inbox;

  @Inject
  Cards(
      Database database,
      Decisions decisions,
      Drafts drafts,
      Tasks tasks,
      Goals goals,
      Inbox inbox) {
    this.inbox = inbox;
    this.goals = goals;
    this.database = database;
    this.decisions = decisions;
    this.drafts = drafts;
    this.tasks = tasks;
  }

  /** What waits for the person, their work under way, and what has ended since the first turn. */
  List<Card> of(Caller caller, String team, List<Turn> turns) {
    Instant since = turns.isEmpty() ? decisions.now() : turns.getFirst().askedAt();
    List<InboxItem> items =
        database.call(
            caller.organisation(), tx -> inbox.in(tx, Access.team(tx, caller, team), caller));
    Set<String> waiting = items.stream().map(InboxItem::id).collect(Collectors.toSet());
    List<DecisionView> choices = choices(caller, team, since);
    // A decision's card stands for the task that weighs it.
    Set<String> weighing =
        choices.stream()
            .flatMap(each ->
                Stream.ofNullable(
                    each.source() == DecisionView.Source.TASK ? each.task() : each.adviceTask()))
            .collect(Collectors.toSet());
    return Stream.of(
            drafts(caller, team, turns),
            goals(caller, team, since),
            choices.stream().map(Cards::card).toList(),
            questions(caller, team, waiting),
            proposals(items, InboxItem.Need.SEE_SCHEDULE, Card.Kind.SCHEDULE),
            proposals(items, InboxItem.Need.CONFIRM_MEMORY, Card.Kind.PAGE),
            ownTasks(caller, team, waiting, since).stream()
                .filter(card -> card.isUnderWay() || card.open() || !weighing.contains(card.id()))
                .toList())
        .flatMap(List::stream)
        .sorted(Comparator.comparing(Card::at))
        .toList();
  }

  private static List<Card> proposals(List<InboxItem> items, InboxItem.Need need, Card.Kind kind) {
    return items.stream()
        .filter(item -> item.need() == need)
        .sorted(Comparator.comparing(InboxItem::since).reversed())
        .limit(MOST_PROPOSALS)
        .map(item ->
            new Card(kind, item.id(), List.of(), "open", true, item.title(), "", item.since()))
        .toList();
  }

  private List<Card> drafts(Caller caller, String team, List<Turn> turns) {
    return turns.stream()
        .limit(1)
        .flatMap(first -> drafts.ofConversation(caller, team, first.conversation()).stream())
        .map(draft ->
            new Card(
                Card.Kind.DRAFT,
                draft.id(),
                List.of(),
                draft.state().word(),
                draft.state() == DraftView.State.OPEN,
                draft.objective(),
                draft.brief(),
                draft.updatedAt()))
        .toList();
  }

  /** Those of the tasks that the person steers. */
  private List<DecisionView> choices(Caller caller, String name, Instant since) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, name);
          Standing standing = decisions.standing(tx, team);
          DecisionRows rows = new DecisionRows(tx, team);
          return Stream.concat(rows.open().stream(), rows.decidedSince(since, MOST_TASKS).stream())
              .filter(each -> Tasks.isSteeredBy(tx, team, each.task(), standing, caller.actor()))
              .toList();
        });
  }

  private static Card card(DecisionView decision) {
    return new Card(
        Card.Kind.DECISION,
        decision.id(),
        List.of(),
        decision.state().word(),
        decision.state() == DecisionView.State.OPEN,
        "",
        decision.question(),
        decision.updatedAt());
  }

  private List<Card> goals(Caller caller, String team, Instant since) {
    return goals.list(caller, team, false, null, MOST_GOALS).goals().stream()
        .filter(goal ->
            goal.state().hasEnded() ? !goal.updatedAt().isBefore(since) : !goal.actions().isEmpty())
        .map(goal ->
            new Card(
                Card.Kind.GOAL,
                goal.id(),
                List.of(),
                goal.state().word(),
                goal.state() == GoalState.READY || goal.state() == GoalState.BLOCKED,
                goal.title(),
                goal.reason(),
                goal.updatedAt()))
        .toList();
  }

  /** Tasks that ask in the same words share a card, so that the person answers once. */
  private List<Card> questions(Caller caller, String team, Set<String> waiting) {
    return tasks
        .lines(caller, team, TaskFilter.ALL.in(Set.of(TaskState.QUESTION)), 5 * MOST_TASKS)
        .reversed()
        .stream()
        .filter(line -> waiting.contains(line.id()))
        .collect(
            Collectors.groupingBy(
                line -> line.reason().strip().replaceAll("\\s+", " ").toLowerCase(Locale.ROOT),
                LinkedHashMap::new,
                Collectors.toList()))
        .values()
        .stream()
        .map(same -> {
          TaskLine first = same.getFirst();
          return new Card(
              Card.Kind.QUESTION,
              first.id(),
              same.stream().skip(1).map(TaskLine::id).toList(),
              first.state().word(),
              true,
              first.objective(),
              first.reason(),
              first.updatedAt());
        })
        .toList();
  }

  private List<Card> ownTasks(Caller caller, String team, Set<String> waiting, Instant since) {
    return tasks
        .lines(
            caller,
            team,
            new TaskFilter(EnumSet.complementOf(EnumSet.of(TaskState.QUESTION)), "", "", true),
            MOST_TASKS)
        .stream()
        .filter(line ->
            line.state() != TaskState.READY
                || !GOALS_HELPER.matcher(line.objective()).lookingAt()
                || waiting.contains(line.id()))
        .filter(line ->
            waiting.contains(line.id())
                || line.state().isMoving()
                || !line.updatedAt().isBefore(since))
        .map(line ->
            new Card(
                Card.Kind.TASK,
                line.id(),
                List.of(),
                line.state().word(),
                line.callWaits()
                    || (waiting.contains(line.id()) && line.state() != TaskState.CANCELLED),
                line.objective(),
                outcome(caller, line),
                line.updatedAt()))
        .toList();
  }

  private String outcome(Caller caller, TaskLine line) {
    boolean finished = line.state() == TaskState.READY || line.state() == TaskState.MERGED;
    return finished
        ? Objects.requireNonNullElse(tasks.get(caller, line.team(), line.id()).summary(), "")
        : line.reason();
  }
}
