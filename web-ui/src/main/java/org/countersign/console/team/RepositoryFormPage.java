package org.countersign.console.team;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import org.countersign.app.people.Caller;
import org.countersign.console.page.Frame;
import org.countersign.core.team.TeamDocument;

/** Adds or changes a repository. */
@Dependent
@Route(value = "teams/:team/settings/repositories/edit", layout = Frame.class)
public final class RepositoryFormPage extends FormPage {
  private static final long serialVersionUID = 1L;

  @Inject
  RepositoryFormPage(TeamDesk desk) {
    super(desk, Tab.REPOSITORIES, TeamDocument.REPOSITORIES);
  }

  @Override
  EntryForm form(Caller caller, TeamDocument document, String name) {
    return new RepositoryForm(document, name, desk.teams.get(caller, team).secrets());
  }

  @Override
  String title(String name) {
    return name.isEmpty() ? t("New repository") : t("Repository %s", name);
  }
}
