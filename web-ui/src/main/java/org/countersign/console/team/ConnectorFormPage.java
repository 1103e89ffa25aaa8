package org.countersign.console.team;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import org.countersign.app.people.Caller;
import org.countersign.console.page.Frame;
import org.countersign.core.team.TeamDocument;

/** Adds or changes a connector. */
@Dependent
@Route(value = "teams/:team/settings/connectors/edit", layout = Frame.class)
public final class ConnectorFormPage extends FormPage {
  private static final long serialVersionUID = 1L;

  @Inject
  ConnectorFormPage(TeamDesk desk) {
    super(desk, Tab.CONNECTORS, TeamDocument.CONNECTORS);
  }

  @Override
  EntryForm form(Caller caller, TeamDocument document, String name) {
    return new ConnectorForm(document, name, desk.teams.get(caller, team).secrets());
  }

  @Override
  String title(String name) {
    return name.isEmpty() ? t("New connector") : t("Connector %s", name);
  }
}
