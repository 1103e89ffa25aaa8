package org.countersign.console.setup;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Paragraph;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.BeforeLeaveEvent;
import com.vaadin.flow.router.BeforeLeaveObserver;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import org.countersign.app.people.OrganisationRole;
import org.countersign.app.people.Roles;
import org.countersign.app.team.Connections;
import org.countersign.app.team.SecretChanges;
import org.countersign.app.team.TeamForms;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Page;
import org.countersign.console.signin.SignedIn;
import org.countersign.console.team.LeaveGuard;
import org.jspecify.annotations.Nullable;

/** Makes a team step by step. Nothing is stored before the last one. */
@Dependent
@Route(value = Links.NEW_TEAM, layout = Frame.class)
public final class WizardPage extends Page implements BeforeLeaveObserver {
  private static final long serialVersionUID = 1L;

  private final TeamForms forms;
  private final Connections connections;
  private final SecretChanges secrets;
  private final Roles roles;
  private @Nullable Wizard wizard;

  @Inject
  WizardPage(TeamForms forms, Connections connections, SecretChanges secrets, Roles roles) {
    this.forms = forms;
    this.connections = connections;
    this.secrets = secrets;
    this.roles = roles;
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    addClassName("narrow");
    add(
        Boxes.div(
            "row spread",
            Boxes.heading(
                t("New team"), t("A team has repositories, bots and a ledger of its own."))));
    if (roles.of(SignedIn.caller()).has(OrganisationRole.ADMIN)) {
      wizard = new Wizard(forms, connections, secrets);
      add(wizard, new Paragraph(new Anchor(Links.NEW_TEAM_FILE, t("I already have a team file"))));
    } else {
      add(
          Boxes.empty(
              t("Only an admin of the organisation can make a team"),
              t("Ask one of them. The page People shows who they are."),
              Links.button(Links.PEOPLE, t("Go to People"))));
    }
    return "New team";
  }

  @Override
  public void beforeLeave(BeforeLeaveEvent event) {
    if (wizard != null && wizard.holdsWork()) {
      LeaveGuard.ask(event);
    }
  }
}
