package org.countersign.console.board;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.UI;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.H1;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.app.budget.Spending;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Roles;
import org.countersign.app.task.Tasks;
import org.countersign.app.team.TeamView;
import org.countersign.app.team.Teams;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Page;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.console.signin.SignedIn;
import org.countersign.console.spend.SpendPage;
import org.countersign.core.budget.SpendReport;
import org.countersign.core.task.TaskFilter;

/** A team's tasks in three columns. */
@Dependent
@Route(value = "teams/:team", layout = Frame.class)
public final class BoardPage extends Page {
  private static final long serialVersionUID = 1L;

  private final Teams teams;
  private final Tasks tasks;
  private final Spending spending;
  private final Roles roles;

  @Inject
  BoardPage(Teams teams, Tasks tasks, Spending spending, Roles roles) {
    this.roles = roles;
    this.spending = spending;
    this.teams = teams;
    this.tasks = tasks;
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    TeamView found = teams.get(caller, parameter(event, "team"));
    String team = found.name();
    List<Column> columns =
        Stream.of(Column.Kind.values())
            .map(
                kind -> new Column(kind, (filter, most) -> tasks.lines(caller, team, filter, most)))
            .toList();
    FilterBar filters =
        new FilterBar(
            found.repositories(),
            event.getLocation().getQueryParameters(),
            changed -> {
              UI.getCurrent()
                  .getPage()
                  .getHistory()
                  .replaceState(null, Links.board(team) + changed.query());
              refresh();
            });
    Div board = Boxes.stack(filters, Boxes.div("board", columns.toArray(Component[]::new)));
    Anchor write = Links.button(Links.newBrief(team), "Write a brief");
    Anchor writeFirst = Links.button(Links.newBrief(team), "Write the first brief");
    write.setVisible(roles.of(caller).maySubmitTo(team));
    writeFirst.setVisible(write.isVisible());
    Div noTask =
        Boxes.empty(
            "No tasks yet",
            "Say in a brief what you want done. A bot does the work, the gate and a reviewer check it, and nothing is merged until you approve it.",
            writeFirst);
    Anchor talk = Links.button(Links.lead(team), "Ask the lead");
    talk.addClassName("quiet");
    talk.setVisible(write.isVisible());
    add(
        Boxes.div(
            "row spread",
            Boxes.div(
                "heading",
                new H1(team),
                Texts.hint("Tasks move across the board as the bots work.")),
            Boxes.row(talk, write)));
    missingSecrets(found).ifPresent(this::add);
    Live<SpendReport.Standing> warnings =
        new Live<>(
            "stack tight",
            cap ->
                Tone.WARNING.notice(
                    t("%d%% of a budget is spent", cap.percent()),
                    new Anchor(
                        Links.spend(team), SpendPage.title(cap) + ": " + told(cap.standing()))));
    add(warnings, board, noTask);
    keepUp(() -> {
      TaskFilter filter = filters.filter();
      columns.forEach(column -> column.show(filter));
      warnings.showAll(spending.warnings(caller, team));
      board.setVisible(
          !filter.equals(TaskFilter.ALL) || !columns.stream().allMatch(Column::isEmpty));
      noTask.setVisible(!board.isVisible());
    });
    return team;
  }

  private static Optional<Div> missingSecrets(TeamView team) {
    List<String> missing =
        team.secrets().stream()
            .filter(secret -> !secret.set())
            .map(secret -> secret.name())
            .toList();
    return missing.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Tone.WARNING.notice(
                t("Not set yet: %s", String.join(", ", missing)),
                new Anchor(Links.settings(team.name()) + "/secrets", t("Set the team's secrets"))));
  }
}
