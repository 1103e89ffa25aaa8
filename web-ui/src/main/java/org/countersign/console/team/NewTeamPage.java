package org.countersign.console.team;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.UI;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import org.countersign.app.team.TeamForms;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Page;
import org.countersign.console.page.Texts;

/** Makes a team from a pasted team file. */
@Dependent
@Route(value = Links.NEW_TEAM_FILE, layout = Frame.class)
public final class NewTeamPage extends Page {
  private static final long serialVersionUID = 1L;

  private final TeamForms forms;

  @Inject
  NewTeamPage(TeamForms forms) {
    this.forms = forms;
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    addClassName("narrow");
    add(
        Boxes.heading(
            t("New team"),
            t(
                "A team file names the team's repositories, model providers and bots. It holds the names of secrets, never their values: you set those next.")),
        Boxes.div(
            "panel stack",
            Boxes.div(
                "stack tight",
                Texts.hint(t("In a repository, this command proposes a team file:")),
                Boxes.copyable(t("the command"), "countersign init")),
            new TeamFileEditor(
                forms,
                () -> "",
                applied -> UI.getCurrent().navigate(Links.settings(applied.team())))));
    return "New team";
  }
}
