package org.countersign.app.imports;

import jakarta.inject.Inject;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.decision.DecisionViews;
import org.countersign.app.goal.Goals;
import org.countersign.app.peer.Pairings;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.task.Tasks;
import org.countersign.app.team.Access;
import org.countersign.core.Json;
import org.countersign.core.authority.Terms;
import org.countersign.core.decision.DecisionView;
import org.countersign.core.goal.GoalView;
import org.countersign.core.imports.ImportView;
import org.countersign.core.imports.TeamExport.Note;
import org.countersign.core.peer.PeerView;
import org.countersign.core.request.Wording;
import org.countersign.core.task.TaskPage;
import org.countersign.core.task.TaskView;

/** What has happened in a team, as texts that permit nothing. */
@Service
final class ExportedHistory {
  private static final int PAGE = 200;

  private final Database database;
  private final Decisions authority;
  private final Tasks tasks;
  private final DecisionViews decisions;
  private final Goals goals;
  private final Pairings pairings;
  private final TeamImports imports;

  @Inject
  ExportedHistory(
      Database database,
      Decisions authority,
      Tasks tasks,
      DecisionViews decisions,
      Goals goals,
      Pairings pairings,
      TeamImports imports) {
    this.database = database;
    this.authority = authority;
    this.tasks = tasks;
    this.decisions = decisions;
    this.goals = goals;
    this.pairings = pairings;
    this.imports = imports;
  }

  /** Holds one page of each list at a time. */
  void write(Caller caller, String team, Consumer<Note> out) {
    String after = null;
    do {
      TaskPage page = tasks.list(caller, team, Set.of(), after, PAGE);
      page.tasks().stream().map(ExportedHistory::note).forEach(out);
      after = page.next();
    } while (after != null);
    for (List<DecisionView> page = decisions.page(caller, team, null, PAGE);
        !page.isEmpty();
        page = decisions.page(caller, team, page.getLast().id(), PAGE)) {
      page.forEach(each ->
          out.accept(Note.of(each.id(), each.state().word(), each.question(), each.answer())));
    }
    goals(
        caller,
        team,
        false,
        goal ->
            out.accept(
                Note.of(
                    goal.id(),
                    goal.state().word(),
                    goal.text(),
                    Objects.toString(goal.plan(), ""))));
    for (PeerView peer : pairings.list(caller, team).peers()) {
      out.accept(
          Note.of(
              "peers." + peer.name(),
              peer.state().word(),
              peer.fingerprint(),
              Json.write(peer.terms())));
    }
    instruments(caller, team).forEach(out);
    for (ImportView.Line made : imports.list(caller, team).imports().reversed()) {
      imports.get(caller, team, made.id()).items().stream()
          .filter(item -> !item.text().isEmpty())
          .forEach(item -> out.accept(new Note(item.from(), item.text(), true, item.signature())));
    }
  }

  void goals(Caller caller, String team, boolean onlyOpen, Consumer<GoalView> out) {
    String after = null;
    do {
      GoalView.Page page = goals.list(caller, team, onlyOpen, after, PAGE);
      page.goals().forEach(out);
      after = page.next();
    } while (after != null);
  }

  private List<Note> instruments(Caller caller, String team) {
    return database
        .call(caller.organisation(), tx -> authority.standing(tx, Access.team(tx, caller, team)))
        .requests()
        .stream()
        .filter(request -> !(request.terms() instanceof Terms.Change))
        .map(request ->
            Note.of(
                request.id(),
                request.state(authority.now()).word(),
                Wording.of(request.terms(), person -> person)))
        .toList();
  }

  private static Note note(TaskView task) {
    return Note.of(
        task.id(), task.state().word(), task.brief(), Objects.toString(task.summary(), ""));
  }
}
