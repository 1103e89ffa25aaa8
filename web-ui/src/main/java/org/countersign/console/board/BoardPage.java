package org.countersign.console.board;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.UI;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import com.vaadin.flow.router.RouteAlias;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.countersign.app.budget.Spending;
import org.countersign.app.people.Caller;
import org.countersign.app.people.OrganisationRole;
import org.countersign.app.people.People;
import org.countersign.app.people.Roles;
import org.countersign.app.task.Tasks;
import org.countersign.app.team.TeamView;
import org.countersign.app.team.Teams;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Page;
import org.countersign.console.page.Tone;
import org.countersign.console.signin.SignedIn;
import org.countersign.console.spend.SpendPage;
import org.countersign.core.budget.SpendReport;

/** A team's tasks in three columns. The root address shows the first team's. */
@Dependent
@Route(value = "teams/:team", layout = Frame.class)
@RouteAlias(value = "", layout = Frame.class)
public final class BoardPage extends Page {
  private static final long serialVersionUID = 1L;

  private static final int POLLS_A_BUDGET = 15;

  private int polls;
  private final Teams teams;
  private final Tasks tasks;
  private final People people;
  private final Spending spending;
  private final Roles roles;

  @Inject
  BoardPage(Teams teams, Tasks tasks, People people, Spending spending, Roles roles) {
    this.roles = roles;
    this.spending = spending;
    this.people = people;
    this.teams = teams;
    this.tasks = tasks;
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    polls = 0;
    Optional<TeamView> found =
        event
            .getRouteParameters()
            .get("team")
            .map(name -> teams.get(caller, name))
            .or(() -> teams.list(caller).stream().findFirst());
    if (found.isEmpty()) {
      People.Person me = people.me(caller);
      add(me.has(OrganisationRole.ADMIN) ? noTeam() : onNoRoster(me));
      keepFresh(() ->
          teams.list(caller).stream()
              .findFirst()
              .ifPresent(joined -> UI.getCurrent().navigate(Links.board(joined.name()))));
      return "Welcome";
    }
    String team = found.get().name();
    List<Column> columns =
        Arrays.stream(Column.Kind.values())
            .map(kind ->
                new Column(
                    kind, (after, limit) -> tasks.list(caller, team, kind.states(), after, limit)))
            .toList();
    Div board = Boxes.div("board", columns.toArray(Component[]::new));
    Anchor write = Links.button(Links.newBrief(team), "Write a brief");
    Anchor writeFirst = Links.button(Links.newBrief(team), "Write the first brief");
    write.setVisible(roles.of(caller).maySubmitTo(team));
    writeFirst.setVisible(write.isVisible());
    Div noTask =
        Boxes.empty(
            "No tasks yet",
            "Say in a brief what you want done. A bot does the work, the gate and a reviewer check"
                + " it, and nothing is merged until you approve it.",
            writeFirst);
    add(
        Boxes.div(
            "row spread",
            Boxes.heading(team, "Tasks move across the board as the bots work."),
            write));
    missingSecrets(found.get()).ifPresent(this::add);
    Live<SpendReport.Standing> warnings =
        new Live<>(
            "stack tight",
            cap ->
                Tone.WARNING.notice(
                    "%d%% of a budget is spent".formatted(cap.percent()),
                    new Anchor(Links.spend(team), SpendPage.title(cap) + ": " + cap.standing())));
    add(warnings, board, noTask);
    keepFresh(() -> {
      columns.forEach(Column::refresh);
      if (polls++ % POLLS_A_BUDGET == 0) {
        warnings.showAll(spending.warnings(caller, team));
      }
      board.setVisible(!columns.stream().allMatch(Column::isEmpty));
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
                "Not set yet: " + String.join(", ", missing),
                new Anchor(Links.settings(team.name()) + "/secrets", "Set the team's secrets")));
  }

  private static Div onNoRoster(People.Person me) {
    return Boxes.empty(
        "You are in no team yet",
        "Ask a team's admin to put “%s” on its roster. The team's board then appears here. Meanwhile, make an API token: with it you can sign in again by yourself."
            .formatted(me.name()),
        Links.button(Links.PEOPLE, "Go to People"));
  }

  private static Div noTeam() {
    return Boxes.empty(
        "Make your first team",
        "Name a repository and a model provider, and give the bots their first task. It takes a few minutes.",
        Links.button(Links.NEW_TEAM, "Set up a team"));
  }
}
