package org.countersign.console.team;

import static org.countersign.console.page.Words.count;
import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.Set;
import java.util.stream.Collectors;
import org.countersign.app.people.Caller;
import org.countersign.app.people.OrganisationRole;
import org.countersign.app.people.Rights;
import org.countersign.app.team.TeamView;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Page;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.authority.TeamRole;

/** The teams that a person can see. */
@Dependent
@Route(value = Links.TEAMS, layout = Frame.class)
public final class TeamsPage extends Page {
  private static final long serialVersionUID = 1L;

  private record Line(TeamView team, Set<TeamRole> roles) {}

  private final TeamDesk desk;

  @Inject
  TeamsPage(TeamDesk desk) {
    this.desk = desk;
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    boolean admin = desk.rights().has(OrganisationRole.ADMIN);
    Anchor add = Links.button(Links.NEW_TEAM, t("New team"));
    Live<Line> rows = new Live<>("panel rows", TeamsPage::row);
    Div none =
        admin
            ? Boxes.empty(
                t("Make your first team"),
                t(
                    "Name a repository and a model provider, and give the bots their first task. It takes a few minutes."),
                Links.button(Links.NEW_TEAM, t("Set up a team")))
            : Boxes.empty(
                t("You are in no team yet"), t("Ask a team's admin to put you on its roster."));
    addClassName("narrow");
    add(
        Boxes.div(
            "row spread",
            Boxes.heading(t("Teams"), t("A team has repositories, bots and a ledger of its own.")),
            add),
        rows,
        none);
    keepUp(() -> {
      Rights rights = desk.rights();
      rows.showAll(
          desk.teams.list(caller).stream()
              .map(team -> new Line(team, rights.in(team.name())))
              .toList());
      none.setVisible(!rows.isVisible());
      add.setVisible(admin && rows.isVisible());
    });
    return "Teams";
  }

  private static Component row(Line line) {
    TeamView team = line.team();
    Anchor board = new Anchor(Links.board(team.name()), team.name());
    board.addClassName("entry-name");
    Div title = Boxes.row(board);
    if (!team.secrets().stream().allMatch(TeamView.Secret::set)) {
      title.add(Tone.WARNING.badge(t("A secret is not set")));
    }
    Anchor settings = new Anchor(Links.settings(team.name()), t("Settings"));
    settings.setAriaLabel(t("Settings of %s", team.name()));
    return Boxes.div(
        "stack tight",
        Boxes.div("row spread", title, settings),
        Boxes.div(
            "facts",
            new Span(count(team.repositories().size(), "%s repository", "%s repositories")),
            new Span(count(team.bots().size(), "%s bot", "%s bots")),
            new Span(
                line.roles().isEmpty()
                    ? t("Read-only")
                    : t(
                        "your roles: %s",
                        line.roles().stream()
                            .sorted()
                            .map(Texts::label)
                            .collect(Collectors.joining(", "))))));
  }
}
