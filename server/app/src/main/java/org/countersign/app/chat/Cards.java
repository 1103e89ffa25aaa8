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
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.lead.Drafts;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.task.Tasks;
import org.countersign.app.team.Access;
import org.countersign.core.chat.Card;
import org.countersign.core.chat.Turn;
import org.countersign.core.lead.DraftView;
import org.countersign.core.request.InboxItem;
import org.countersign.core.task.TaskFilter;
import org.countersign.core.task.TaskLine;
import org.countersign.core.task.TaskState;

/** Gathers a conversation's cards from the records themselves. No bot runs for them. */
@Service
final class Cards {
  private static final int MOST_TASKS = 20;

  private final Database database;
  private final Decisions decisions;
  private final Drafts drafts;
  private final Tasks tasks;

  @Inject
  Cards(Database database, Decisions decisions, Drafts drafts, Tasks tasks) {
    this.database = database;
    this.decisions = decisions;
    this.drafts = drafts;
    this.tasks = tasks;
  }

  /** What waits for the person, their work under way, and what has ended since the first turn. */
  List<Card> of(Caller caller, String team, List<Turn> turns) {
    Instant since = turns.isEmpty() ? Instant.MAX : turns.getFirst().askedAt();
    Set<String> waiting = waitingTasks(caller, team);
    return Stream.of(
            drafts(caller, team, turns),
            questions(caller, team, waiting),
            ownTasks(caller, team, waiting, since))
        .flatMap(List::stream)
        .sorted(Comparator.comparing(Card::at))
        .toList();
  }

  private Set<String> waitingTasks(Caller caller, String name) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, name);
          return Tasks.waiting(
                  tx, team, name, decisions.standing(tx, team), caller.actor(), decisions.now())
              .stream()
              .map(InboxItem::id)
              .collect(Collectors.toSet());
        });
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
