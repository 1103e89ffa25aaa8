package org.countersign.app.imports;

import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.authority.Halts;
import org.countersign.app.decision.DecisionViews;
import org.countersign.app.lead.Drafts;
import org.countersign.app.memory.Pages;
import org.countersign.app.people.Caller;
import org.countersign.app.records.Reads;
import org.countersign.app.schedule.Schedules;
import org.countersign.app.store.Database;
import org.countersign.app.task.Tasks;
import org.countersign.app.team.Access;
import org.countersign.app.team.TeamForms;
import org.countersign.core.authority.Halt;
import org.countersign.core.decision.DecisionView;
import org.countersign.core.imports.ImportView;
import org.countersign.core.imports.TeamExport;
import org.countersign.core.imports.TeamExport.Note;
import org.countersign.core.lead.DraftView;
import org.countersign.core.memory.PageEdit;
import org.countersign.core.records.Read.What;
import org.countersign.core.schedule.ScheduleView;
import org.countersign.core.task.TaskPage;

/** Puts a team into one file. It holds only what the caller can read piece by piece. */
@Service
public final class TeamExports {
  private static final int PAGE = 200;

  private final Database database;
  private final TeamForms forms;
  private final Pages pages;
  private final Drafts drafts;
  private final Schedules schedules;
  private final Halts halts;
  private final Tasks tasks;
  private final DecisionViews decisions;
  private final TeamImports imports;

  @Inject
  TeamExports(
      Database database,
      TeamForms forms,
      Pages pages,
      Drafts drafts,
      Schedules schedules,
      Halts halts,
      Tasks tasks,
      DecisionViews decisions,
      TeamImports imports) {
    this.database = database;
    this.forms = forms;
    this.pages = pages;
    this.drafts = drafts;
    this.schedules = schedules;
    this.halts = halts;
    this.tasks = tasks;
    this.decisions = decisions;
    this.imports = imports;
  }

  public TeamExport of(Caller caller, String team, boolean withData) {
    database.run(
        caller.organisation(),
        tx -> Reads.note(tx, caller, What.TEAM_EXPORT, Access.team(tx, caller, team), ""));
    String file = forms.open(caller, team).text();
    if (!withData) {
      return new TeamExport(
          TeamExport.FORMAT, file, List.of(), List.of(), List.of(), List.of(), List.of());
    }
    return new TeamExport(
        TeamExport.FORMAT,
        file,
        // A peer's page would arrive as the team's own word.
        pages.list(caller, team, false).pages().stream()
            .filter(line -> line.peer() == null)
            .flatMap(line -> Stream.ofNullable(pages.get(caller, team, line.id(), null).content()))
            .map(page ->
                new PageEdit(page.title(), page.text(), page.dataClass(), page.paths(), null, null))
            .toList(),
        drafts.list(caller, team, false).reversed().stream().map(DraftView::brief).toList(),
        schedules.list(caller, team).stream()
            .filter(each -> !each.text().isEmpty())
            .map(each ->
                new TeamExport.Timed(
                    each.when(), each.zone(), each.text(), each.kind() == ScheduleView.Kind.BRIEF))
            .toList(),
        // A task stays behind, and so does its halt.
        halts.list(caller, team, false).stream()
            .filter(halt -> halt.scope() != Halt.Scope.TASK)
            .map(halt -> new Note(halt.id(), halt.raised().text()))
            .toList(),
        history(caller, team));
  }

  private List<Note> history(Caller caller, String team) {
    List<Note> notes = new ArrayList<>();
    String after = null;
    do {
      TaskPage page = tasks.list(caller, team, Set.of(), after, PAGE);
      page.tasks()
          .forEach(task ->
              notes.add(
                  note(
                      task.id(),
                      task.state().word(),
                      task.brief(),
                      Objects.requireNonNullElse(task.summary(), ""))));
      after = page.next();
    } while (after != null);
    for (List<DecisionView> page = decisions.page(caller, team, null, PAGE);
        !page.isEmpty();
        page = decisions.page(caller, team, page.getLast().id(), PAGE)) {
      page.forEach(
          each -> notes.add(note(each.id(), each.state().word(), each.question(), each.answer())));
    }
    for (ImportView.Line made : imports.list(caller, team).imports()) {
      imports.get(caller, team, made.id()).items().stream()
          .filter(item -> !item.text().isEmpty())
          .forEach(item -> notes.add(new Note(item.from(), item.text())));
    }
    return notes;
  }

  private static Note note(String id, String... parts) {
    return new Note(id, String.join("\n\n", parts));
  }
}
