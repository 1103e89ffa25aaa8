package org.countersign.console.setup;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.UI;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Section;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.List;
import org.countersign.app.check.RepositoryChecks;
import org.countersign.app.people.Caller;
import org.countersign.app.people.OrganisationRole;
import org.countersign.app.people.Rights;
import org.countersign.app.people.Roles;
import org.countersign.app.task.Submissions;
import org.countersign.app.team.Repertoires;
import org.countersign.app.team.TeamView;
import org.countersign.app.team.Teams;
import org.countersign.console.brief.BriefFields;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Page;
import org.countersign.console.page.Texts;
import org.countersign.console.signin.SignedIn;
import org.countersign.console.team.HarnessInstalls;
import org.countersign.console.team.HarnessList;
import org.countersign.console.team.Needs;
import org.countersign.console.team.RepositoryRow;

/** The wizard's last step: what a new team still lacks, and its first brief. */
@Dependent
@Route(value = "teams/:team/first-task", layout = Frame.class)
public final class FirstTaskPage extends Page {
  private static final long serialVersionUID = 1L;

  private final Teams teams;
  private final Submissions submissions;
  private final RepositoryChecks checks;
  private final HarnessInstalls harnesses;
  private final Roles roles;
  private final Repertoires repertoires;

  @Inject
  FirstTaskPage(
      Teams teams,
      Submissions submissions,
      RepositoryChecks checks,
      HarnessInstalls harnesses,
      Roles roles,
      Repertoires repertoires) {
    this.teams = teams;
    this.submissions = submissions;
    this.checks = checks;
    this.harnesses = harnesses;
    this.roles = roles;
    this.repertoires = repertoires;
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    TeamView view = teams.get(caller, parameter(event, "team"));
    String team = view.name();
    Rights rights = roles.of(caller);
    HarnessList installs =
        new HarnessList(harnesses, rights.has(OrganisationRole.OPERATOR), this::refresh);
    Section harness = Boxes.panel(t("Harnesses"), installs);
    Needs missing = new Needs();
    RepositoryRow check = new RepositoryRow(checks, caller, team, view.repositories().getFirst());

    Section brief =
        Boxes.panel(
            t("First task"),
            new BriefFields(
                    view.repositories(),
                    repertoires.of(caller, team),
                    (text, falseAlarm) ->
                        UI.getCurrent()
                            .navigate(
                                Links.task(
                                    submissions.submit(
                                        caller,
                                        team,
                                        text,
                                        BriefFields.FILE_NAME,
                                        true,
                                        falseAlarm))))
                .suitedTo(view));
    brief.setVisible(rights.maySubmitTo(team));
    addClassName("narrow");
    add(
        Boxes.heading(
            t("The team %s is made", team),
            t("Start with something small. Nothing is merged until a person approves it.")),
        new Steps(Steps.FIRST_TASK),
        missing,
        harness,
        view.kept().isEmpty()
            ? Boxes.panel(
                t("Does the gate pass?"),
                Texts.hint(
                    t(
                        "A check runs setup and gate on the base with no bot, so a broken gate costs no tokens.")),
                check)
            : Boxes.panel(
                t("Files"),
                Texts.hint(t("Upload the documents that the bots are to work from.")),
                Boxes.row(Links.button(Links.files(team), t("Add files")))),
        brief,
        Boxes.div(
            "facts",
            new Span(new Anchor(Links.roster(team), t("Add people to the team"))),
            new Span(new Anchor(Links.settings(team) + "/budgets", t("Set a budget"))),
            new Span(new Anchor(Links.board(team), t("Go to the board")))));
    keepFresh(() -> {
      TeamView now = teams.get(caller, team);
      harness.setVisible(installs.showUsed(now.bots()));
      missing.show(now, List.of());
      check.refresh();
    });
    return "First task · " + team;
  }
}
