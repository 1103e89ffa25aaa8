package org.countersign.console.team;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.html.Paragraph;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import org.countersign.app.people.Caller;
import org.countersign.app.people.OrganisationRole;
import org.countersign.app.team.TeamView;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Texts;

/** What a team still needs before a task, its harnesses and its key. */
@Dependent
@Route(value = "teams/:team/settings", layout = Frame.class)
public final class SettingsPage extends TabPage {
  private static final long serialVersionUID = 1L;

  private final HarnessInstalls harnesses;

  @Inject
  SettingsPage(TeamDesk desk, HarnessInstalls harnesses) {
    super(desk, Tab.GENERAL);
    this.harnesses = harnesses;
  }

  @Override
  Runnable fill(BeforeEnterEvent event, Caller caller) {
    String key = desk.teams.ledgerKey(caller, team).strip();
    HarnessList installs =
        new HarnessList(harnesses, desk.rights().has(OrganisationRole.OPERATOR), this::refresh);
    Needs needs = new Needs();
    Paragraph nothing =
        Texts.prose(t("The team has the bots, secrets and harnesses that a task needs."));
    add(
        Boxes.panel(t("Ready for work?"), needs, nothing),
        Boxes.panel(t("Harnesses"), installs),
        Boxes.panel(
            t("Ledger key"),
            Texts.hint(
                t(
                    "The public key that checks this team's evidence. Give it to your auditors ahead of time, by a channel that they trust.")),
            Boxes.copyable(t("the ledger key"), key),
            Boxes.row(
                Links.download(t("Download the team's key"), team + ".key", () -> key + "\n"))));
    return () -> {
      TeamView view = desk.teams.get(caller, team);
      needs.show(view, desk.forms.warnings(caller, team));
      nothing.setVisible(!needs.isVisible());
      installs.showAll(view.bots());
    };
  }
}
